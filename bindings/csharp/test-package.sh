#!/bin/sh
# Restores the package from a local folder into projects outside the checkout, and runs the demo and the manual's code.
# Usage: test-package.sh PACKAGE_FOLDER
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
packages=$(cd "$1" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
# The native library must come from the package, and the package not from an earlier run.
unset LD_LIBRARY_PATH DYLD_LIBRARY_PATH
export NUGET_PACKAGES="$scratch/restored"
dotnet="$root/bindings/csharp/dotnet.sh"

cat >nuget.config <<END
<configuration>
  <packageSources><clear /><add key="local" value="$packages" /></packageSources>
</configuration>
END

build() {
    cat >"$1/$1.csproj" <<END
<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net10.0</TargetFramework>
    <Nullable>enable</Nullable>
    <ImplicitUsings>enable</ImplicitUsings>
    <TreatWarningsAsErrors>true</TreatWarningsAsErrors>
    <UseAppHost>false</UseAppHost>
  </PropertyGroup>
  <ItemGroup><PackageReference Include="Prefabric" Version="*" /></ItemGroup>
</Project>
END
    "$dotnet" build "$1" -o "$1/out" -v quiet --disable-build-servers
}

expect() {
    grep -qF "$1" demo.txt || { cat demo.txt; echo "The demo did not print: $1"; exit 1; }
}

mkdir Demo Manual project
cp "$root/bindings/csharp/Demo/Program.cs" Demo
build Demo
test -f restored/prefabric/*/lib/netstandard2.0/Prefabric.Managed.dll
"$dotnet" Demo/out/Demo.dll "$root/examples/robot.gltf" project >demo.txt
expect "Captain  hp 150, speed 1.5, weapon Sword"
expect "Guard  hp 80, speed 2, weapon Sword"
expect "Guard  hp 250, speed 2, weapon Old sword"
expect "909 objects"
sed -n '/^== The veteran, who/,/^$/p' demo.txt | sed '1d;$d' >saved.txt
sed '1,/^== The veteran, loaded/d' demo.txt | diff saved.txt -

# The manual's C# blocks are one program, and its text blocks are what that prints.
blocks() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/p" "$root/docs/csharp.md" | grep -v '^```'; }
blocks csharp >Manual/Program.cs
build Manual
"$dotnet" Manual/out/Manual.dll >manual.txt
blocks text | diff - manual.txt
echo "The package runs the demo and the manual outside the checkout."
