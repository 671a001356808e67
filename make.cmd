@echo off
rem `make demo` and `make test` for Windows, which has no make. Set PYTHON to choose a Python.
setlocal
cd /d "%~dp0"
if "%~1"=="test" (set "WANTED=.[test-core]") else set "WANTED=."
if not "%~1"=="test" if not "%~1"=="demo" (
    echo Use: .\make demo, or .\make test
    exit /b 2
)
py -3 --version >nul 2>&1
if not errorlevel 1 if not defined PYTHON set "PYTHON=py -3"
if not defined PYTHON set "PYTHON=python"
if not exist .venv\Scripts\python.exe %PYTHON% -m venv .venv
if not exist .venv\Scripts\python.exe (
    echo Arena needs Python 3.11 or later.
    exit /b 1
)

set "PIP_CONSTRAINT=build-constraints.txt"
set "PIP_BUILD_CONSTRAINT=build-constraints.txt"
if not exist ".venv\installed-%~1" .venv\Scripts\python -m pip install --quiet --constraint requirements.lock --editable "%WANTED%"
if not exist ".venv\installed-%~1" if errorlevel 1 exit /b 1
echo yes> ".venv\installed-%~1"
set "PIP_CONSTRAINT="
set "PIP_BUILD_CONSTRAINT="

if "%~1"=="demo" .venv\Scripts\arena tournament run
if "%~1"=="test" .venv\Scripts\python -m pytest -n 2 -m "not long"
exit /b %errorlevel%
