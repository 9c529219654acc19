#!/bin/sh
# Runs the .NET 10 SDK: the one in TOOLS_DIR or on PATH. With no arguments, installs it in TOOLS_DIR if there is neither.
set -eu
tools="${TOOLS_DIR:-$(cd "$(dirname "$0")/../.." && pwd)/.tools}/dotnet"
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1
export DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
if [ -x "$tools/lib/dotnet/dotnet" ]; then
    export DOTNET_ROOT="$tools/lib/dotnet" PATH="$tools/lib/dotnet:$PATH"
fi
if [ $# -gt 0 ]; then
    exec dotnet "$@"
fi
dotnet --list-sdks 2>/dev/null | grep -q '^10\.' || micromamba create -y -q -p "$tools" -c conda-forge 'dotnet-sdk=10'
