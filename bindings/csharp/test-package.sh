#!/bin/sh
# Restores the package from a local folder into projects outside the checkout, and runs the demo and the manual's code.
# Then packs native libraries of several platforms.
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
    ${2:-}
  </PropertyGroup>
  <ItemGroup><PackageReference Include="Prefabric" Version="*" /></ItemGroup>
</Project>
END
    "$dotnet" build "$1" -o "$1/out" -v quiet --disable-build-servers
}

expect() {
    grep -qF "$1" demo.txt || { cat demo.txt; echo "The demo did not print: $1"; exit 1; }
}

mkdir Demo Manual Kept project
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
# This switch makes the runtime say that it cannot generate code, as Native AOT does. It trims nothing.
static='<DynamicCodeSupport>false</DynamicCodeSupport>'
build Manual "$static"
"$dotnet" Manual/out/Manual.dll >manual.txt
blocks text | diff - manual.txt

# There, a class that is reached only through a member is refused until it is kept.
cat >Kept/Program.cs <<'END'
using Prefabric;

using var types = new TypeRegistry();
try { types.Define<Outer>(); }
catch (ArgumentException refusal) { Console.WriteLine(refusal.Message); }
TypeDefinition.Keep<Inner>();
types.Define<Outer>();
Console.WriteLine(types.Defaults<Outer>().Items[0].Name);

class Outer { public List<Inner> Items = [new()]; }
class Inner { public string Name = "Kept"; }
END
build Kept "$static"
"$dotnet" Kept/out/Kept.dll >kept.txt
printf '%s\n' 'Outer.Items: Native AOT may have trimmed Inner; call TypeDefinition.Keep<Inner>() first.' Kept |
    diff - kept.txt

# The other platforms' libraries are text files, which shows which one went where.
mkdir native native/win-x86 native/osx-arm64 several
cp -R restored/prefabric/*/runtimes/* native
for folder in native/*/native; do mv "$folder"/* "$folder/.." && rmdir "$folder"; done
echo windows >native/win-x86/prefabric.dll
echo apple >native/osx-arm64/libprefabric.dylib
pack() {
    "$dotnet" pack "$root/bindings/csharp/Prefabric" -c Release --no-build --disable-build-servers -v quiet \
        -p:NativeRoot="$scratch/native" -o several
}
pack
rm -rf restored Kept/obj Kept/out
sed "s|$packages|$scratch/several|" nuget.config >several.config
mv several.config nuget.config
build Kept "$static"
"$dotnet" Kept/out/Kept.dll | diff kept.txt -
test "$(find restored/prefabric/*/runtimes -type f | wc -l)" -eq 3
grep -qx windows restored/prefabric/*/runtimes/win-x86/native/prefabric.dll
grep -qx apple restored/prefabric/*/runtimes/osx-arm64/native/libprefabric.dylib
mkdir native/linux-s390x
if pack >empty.txt; then echo "A platform with no library was packed."; exit 1; fi
grep -q 'linux-s390x has no native library' empty.txt
echo "The package runs the demo and the manual outside the checkout, and holds several platforms."
