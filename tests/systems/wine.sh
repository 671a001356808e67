#!/usr/bin/env bash
# Runs a Windows program under Wine, with a Windows Python on its PATH. The first call sets both up in build/windows.
# It needs wine, micromamba and MinGW's linker.
set -euo pipefail
home="$(cd "$(dirname "$0")/../.." && pwd)/build/windows"
export WINEPREFIX="$home/prefix" WINEDEBUG=-all WINEPATH="Z:$home/python;Z:$home/python/Library/bin"
# No debugger's window, no offer to install .NET or a browser, and Microsoft's own C runtime, which numpy needs.
export WINEDLLOVERRIDES="winedbg.exe,mscoree,mshtml=d;ucrtbase=n,b"

under_wine() {
    : | wine "$@" 2>&1 | cat  # Python there cannot use a file as a standard stream
}

if [ ! -e "$home/ready" ]; then
    rm -rf "$home"
    # Later Pythons copy files by CopyFile2, which Wine 8 lacks, so that pip could build nothing.
    micromamba create --yes --quiet --prefix "$home/python" --platform win-64 --channel conda-forge python=3.11
    # Wine 8 also lacks the library by which Rust's extensions get random bytes. This one passes the call on.
    echo 'LIBRARY bcryptprimitives EXPORTS ProcessPrng = advapi32.SystemFunction036' > "$home/forward.def"
    x86_64-w64-mingw32-ld --dll --entry 0 --output "$home/python/bcryptprimitives.dll" "$home/forward.def"
    under_wine winecfg -v win10
    under_wine python -m ensurepip --default-pip
    touch "$home/ready"
fi
under_wine "$@"
