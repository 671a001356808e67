CXXFLAGS := -std=c++17 -Ibuild $(shell pkg-config --cflags grpc++ protobuf)
LDLIBS := $(shell pkg-config --libs grpc++ protobuf)
PROTOS := $(wildcard protos/arena/protocol/v1/*.proto)
GENERATED := $(addprefix build/arena/protocol/v1/,game.pb referee.pb referee.grpc.pb)

# Every .cc file here is part of the bot.
build/bot: $(patsubst %.cc,build/%.o,$(wildcard *.cc)) $(GENERATED:=.o)
	$(CXX) -o $@ $^ $(LDLIBS)

build/%.o: %.cc $(wildcard *.h) build/generated
	$(CXX) $(CXXFLAGS) -O2 -Wall -c -o $@ $<

# Not optimised: that would double the build's time, and a bot spends little of its own there.
$(GENERATED:=.o): %.o: build/generated
	$(CXX) $(CXXFLAGS) -c -o $@ $*.cc

build/generated: $(PROTOS)
	mkdir -p build
	protoc -Iprotos --cpp_out=build --grpc_out=build --plugin=protoc-gen-grpc="$$(command -v grpc_cpp_plugin)" $(PROTOS)
	touch $@
