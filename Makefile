PYTHON ?= python3
BIN := .venv/bin
# pip applies the first variable to builds before version 25.3, and the second from then on.
BUILD_CONSTRAINTS := PIP_CONSTRAINT=build-constraints.txt PIP_BUILD_CONSTRAINT=build-constraints.txt
PIP := $(BUILD_CONSTRAINTS) $(BIN)/python -m pip install --quiet --constraint requirements.lock
PROTOS := $(wildcard protos/arena/protocol/v1/*.proto)
PROTO_OUT ?= .
WINE := tests/systems/wine.sh
STARTERS := sample_bots/starters
RELEASED_PROTOS := $(wildcard tests/release/*/protos.binpb)
GO_MODULES := $(STARTERS)/go/go.mod $(wildcard tests/release/*/inputs/go/go.mod)
OF_THE_SANDBOX_AND_ARCHIVES := $(addprefix tests/launching/test_,sandbox.py ordinary_machine.py build_network.py packing.py)
GO_OPTIONS := module=bot$(subst $() ,,$(foreach proto,$(PROTOS:protos/%=%),,M$(proto)=bot/pb))

.PHONY: demo install test test-long test-floors test-newest test-windows test-macos lint bench pictures rehearsal protos lock

demo: install
	$(BIN)/arena tournament run

install: .venv/installed

test: .venv/installed-test .venv/starter-libraries
	$(BIN)/python -m pytest -n 2 --dist loadgroup -m "not alone and not long"
	$(BIN)/python -m pytest -m alone || [ $$? = 5 ]  # that status says that there is none, as on macOS

test-long: .venv/installed-test .venv/starter-libraries .venv/rust-libraries .venv/java-libraries
	$(BIN)/python -m pytest -n 2 --dist loadgroup -m long --timeout 900

# The lowest versions that pyproject.toml allows, beside the newest of whatever they need in turn.
test-floors:
	$(PYTHON) -m venv --clear build/floors
	build/floors/bin/python -m pip install --quiet uv
	build/floors/bin/uv pip install --quiet --python build/floors --build-constraints build-constraints.txt \
		--resolution lowest-direct --editable '.[test]'
	build/floors/bin/python -m pytest -m floors
	# The lowest FastAPI holds Starlette back, and the lowest uvicorn must work with the newest too.
	build/floors/bin/uv pip install --quiet --python build/floors --upgrade fastapi
	build/floors/bin/python -m pytest -m floors -k stream

# conda-forge builds Python with fewer system calls, and the newest zipfile reads more of an archive by itself.
test-newest:
	rm -rf build/newest
	micromamba create --yes --quiet --prefix "$(CURDIR)/build/newest" --channel conda-forge python pip
	$(BUILD_CONSTRAINTS) build/newest/bin/python -m pip install --quiet --editable . pytest pytest-timeout pytest-xdist
	build/newest/bin/python -m pytest -n 2 -m "not long" $(OF_THE_SANDBOX_AND_ARCHIVES)

# Under Wine, with the wheel installed as a user would. The last line takes folders from each system to the other.
test-windows: .venv/installed-test
	rm -rf build/wheel && $(BIN)/hatchling build --target wheel --directory build/wheel
	$(WINE) python -m pip uninstall --quiet --yes thousand-arena
	$(BUILD_CONSTRAINTS) $(WINE) python -m pip install --quiet --no-warn-script-location --constraint requirements.lock "$$(ls build/wheel/*.whl)[test-core]"
	$(WINE) python -P -m pytest -n 2 -p no:cacheprovider --timeout 600 tests/systems
	ARENA_WINE="$(CURDIR)/$(WINE)" $(BIN)/python -m pytest tests/systems/test_crossing.py

# As far as Linux can: macOS's way through `arena/system`, and a wheel on ARM for all but trueskill, which is pure Python.
test-macos: .venv/installed-test
	ARENA_AS_ON_MACOS=1 $(BIN)/python -m pytest -n 2 tests/systems
	$(BIN)/python -m pip install --quiet uv
	MACOSX_DEPLOYMENT_TARGET=14.0 $(BIN)/uv pip install --quiet --dry-run --target build/macos --python-platform aarch64-apple-darwin \
		--only-binary :all: --no-binary trueskill --build-constraints build-constraints.txt --requirement requirements.lock

lint: .venv/installed-test .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy arena benchmarks
	$(BIN)/mypy --platform win32 --follow-imports silent --cache-dir build/mypy-windows arena/system/windows.py
	for bot in $$(find sample_bots -name bot.py); do $(BIN)/mypy $$bot || exit 1; done
	$(BIN)/lint-imports
	$(BIN)/buf lint
	for released in $(RELEASED_PROTOS); do $(BIN)/buf breaking --against $$released || exit 1; done
	rm -rf build/protos && $(MAKE) protos PROTO_OUT=build/protos
	diff -r -x __pycache__ -x __init__.py build/protos/arena/protocol/v1 arena/protocol/v1
	diff -r build/protos/$(STARTERS)/go/pb $(STARTERS)/go/pb

bench: .venv/installed-engine .venv/rivals/installed
	$(BIN)/python -m benchmarks.speed .venv/rivals/bin/python
	$(BIN)/python -m benchmarks.engine_speed .venv/rivals/bin/python

pictures: .venv/installed-test
	$(BIN)/python -m benchmarks.pictures

rehearsal: install
	$(BIN)/python -m pip download --quiet --constraint requirements.lock --dest build/wheels numpy
	$(BIN)/python -m benchmarks.rehearsal build/wheels

# The generator has its own environment: it pins an old protobuf, which sets the floor for our users.
protos: .venv/generator/installed
	mkdir -p $(PROTO_OUT)/$(STARTERS)/go
	PATH="$(CURDIR)/.venv/generator/bin:$$PATH" python -m grpc_tools.protoc -Iprotos $(PROTOS) \
		--python_out=$(PROTO_OUT) --pyi_out=$(PROTO_OUT) \
		--go_out=$(GO_OPTIONS):$(PROTO_OUT)/$(STARTERS)/go --go-grpc_out=$(GO_OPTIONS):$(PROTO_OUT)/$(STARTERS)/go

lock: .venv/installed
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile --quiet --universal --all-extras --no-header --no-annotate --python-version 3.11 \
		pyproject.toml --output-file requirements.lock

.venv/installed: pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Arena needs Python 3.11 or later: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(PIP) --editable .
	$(BIN)/python -m compileall -q arena
	touch $@

.venv/installed-%: .venv/installed
	$(PIP) --editable '.[$*]'
	touch $@

.venv/rivals/installed: | .venv/installed
	$(PYTHON) -m venv .venv/rivals
	.venv/rivals/bin/python -m pip install --quiet --no-deps schnapsen==0.0.5 open_spiel==2.0.2 numpy absl-py
	touch $@

.venv/generator/installed: | .venv/installed
	$(PYTHON) -m venv .venv/generator
	.venv/generator/bin/python -m pip install --quiet grpcio-tools==1.71.0
	GOBIN="$(CURDIR)/.venv/generator/bin" go install google.golang.org/protobuf/cmd/protoc-gen-go@v1.36.6
	GOBIN="$(CURDIR)/.venv/generator/bin" go install google.golang.org/grpc/cmd/protoc-gen-go-grpc@v1.5.1
	touch $@

# The tests use no network, so the starters' libraries are fetched into each toolchain's cache here.
.venv/starter-libraries: $(GO_MODULES) $(STARTERS)/javascript/package.json | .venv/installed
	if command -v go; then for bot in $(dir $(GO_MODULES)); do \
		go build -C $$bot -trimpath -buildvcs=false -o /dev/null . || exit 1; done; fi
	if command -v npm; then rm -rf build/npm && mkdir -p build/npm && cp $(STARTERS)/javascript/package.json build/npm \
		&& cd build/npm && npm install --silent --no-audit && npm ci --silent --no-audit; fi
	touch $@

.venv/rust-libraries: $(STARTERS)/rust/Cargo.toml $(STARTERS)/rust/Cargo.lock | .venv/installed
	if command -v cargo; then cargo fetch --quiet --locked --manifest-path $(STARTERS)/rust/Cargo.toml; fi
	touch $@

# Maven learns all that a build needs, such as protoc, only by building.
.venv/java-libraries: $(STARTERS)/java/pom.xml | .venv/installed
	if command -v mvn; then rm -rf build/java && $(BIN)/arena bot new build/java --language java >/dev/null \
		&& mvn --batch-mode --quiet --file build/java compile; fi
	touch $@
