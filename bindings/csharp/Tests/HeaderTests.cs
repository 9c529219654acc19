using System.Diagnostics;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text;
using System.Text.RegularExpressions;
using Prefabric.Interop;

/// <summary>The binding agrees with include/prefabric.h and the C compiler, and covers all of it.</summary>
internal class HeaderTests
{
    private static readonly string Header = File.ReadAllText("include/prefabric.h");

    private static readonly Dictionary<string, string> Unused = new()
    {
        ["pf_uuid_format"] = "Guid.ToString gives the same text",
        ["pf_uuid_parse"] = "Guid.Parse reads the same text",
        ["pf_allocator_set"] = "an engine that embeds C# sets it in C",
        ["pf_status_name"] = "ErrorCode names each status",
        ["pf_key_equal"] = "keys are equal when their text is",
    };

    // These are passed to the library in place of the raw structs.
    private static readonly Dictionary<Type, string> Mirrors = new()
    {
        [typeof(LocalTransform)] = "pf_transform", [typeof(Asset)] = "pf_asset", [typeof(Placed)] = "pf_placed",
        [typeof(ChangeEvent)] = "pf_event", [typeof(ModelComponent)] = "pf_model_component",
        [typeof(NodeComponent)] = "pf_node_component", [typeof(MeshComponent)] = "pf_mesh_component",
        [typeof(MorphComponent)] = "pf_morph_component", [typeof(SkinComponent)] = "pf_skin_component",
        [typeof(PoseComponent)] = "pf_pose_component", [typeof(CameraComponent)] = "pf_camera_component",
        [typeof(LightComponent)] = "pf_light_component",
    };

    private static string[] Matches(string pattern) =>
        Regex.Matches(Header, pattern, RegexOptions.Multiline).Cast<Match>()
            .Select(match => match.Groups[1].Value).ToArray();

    private static Type Raw(string name) =>
        typeof(Native).Assembly.GetType($"Prefabric.Interop.{name}", throwOnError: true)!;

    public void TheWrapperUsesEveryFunction()
    {
        string[] files = Directory.GetFiles("bindings/csharp/Prefabric", "*.cs", SearchOption.AllDirectories);
        string wrapper = string.Concat(files.Where(path => !path.EndsWith(".g.cs")).Select(File.ReadAllText));
        string[] functions = Matches(@"^(?!typedef)\w[\w *]*\b(pf_\w+)\(");
        Equal(typeof(Native).GetMethods().Count(method => method.IsStatic), functions.Length);
        // Each generated SafeHandle calls its own _free function.
        IEnumerable<string> missing = functions.Where(name =>
            !name.EndsWith("_free") && !Regex.IsMatch(wrapper, $@"\b{name}\b"));
        Same([.. Unused.Keys.OrderBy(name => name)], missing.OrderBy(name => name));
    }

    public void EveryDeclarationFindsItsExport() => Marshal.PrelinkAll(typeof(Native));

    public void StructsAndConstantsAreTheCCompilers()
    {
        var source = new StringBuilder("#include \"prefabric.h\"\n");
        void Expect(string expression, object value) =>
            source.AppendLine($"_Static_assert({expression} == {value}, \"{value}\");");
        void ExpectLayout(Type type, string name)
        {
            FieldInfo[] fields = Reflected.FieldsOf(type), rawFields = Reflected.FieldsOf(Raw(name));
            Equal(rawFields.Length, fields.Length);
            Expect($"sizeof({name})", Marshal.SizeOf(type));
            for (int index = 0; index < fields.Length; index++)
            {
                Expect($"offsetof({name}, {rawFields[index].Name})", Marshal.OffsetOf(type, fields[index].Name));
                Expect($"sizeof((({name} *)0)->{rawFields[index].Name})", Layout.Of(fields[index].FieldType).Size);
            }
        }

        string[] structs = Matches(@"^typedef struct (\w+) \{");
        True(structs.Length > 30);
        foreach (string name in structs) ExpectLayout(Raw(name), name);
        foreach (var mirror in Mirrors) ExpectLayout(mirror.Key, mirror.Value);
        foreach (string name in Matches(@"^#define (PF_\w+) \d"))
            Expect(name, typeof(Native).GetField(name)!.GetValue(null)!);

        using Process compiler = Process.Start(new ProcessStartInfo("cc", "-std=c11 -Iinclude -fsyntax-only -x c -")
        {
            RedirectStandardInput = true,
            UseShellExecute = false,
        })!;
        using (Stream input = compiler.StandardInput.BaseStream)
            input.Write(Encoding.ASCII.GetBytes(source.ToString()), 0, source.Length);
        compiler.WaitForExit();
        Equal(0, compiler.ExitCode);
    }

    public unsafe void AGuidHasTheTextOfItsUuid()
    {
        const string Text = "00112233-4455-6677-8899-aabbccddeeff";
        pf_uuid parsed;
        Calls.Check(Native.pf_uuid_parse(Calls.Utf8(Text), &parsed));
        Equal(Text, parsed.ToGuid().ToString());
        Equal(Text, Calls.ReadText(
            (text, capacity, length) => Native.pf_uuid_format(Guid.Parse(Text).ToNative(), text, capacity, length)));
    }

    public void TheAssemblyHasTheLibrarysVersion() =>
        Equal(Library.Version, typeof(Library).Assembly.GetName().Version!.ToString(3));

    public void TheReadersCallbackSuitsAheadOfTimeCompilers()
    {
        FieldInfo field = typeof(ReaderBridge).GetField("Callback", BindingFlags.NonPublic | BindingFlags.Static)!;
        var callback = (Delegate)field.GetValue(null)!;
        True(callback.Method.IsStatic);
        Equal(typeof(pf_reader), callback.Method.GetCustomAttribute<MonoPInvokeCallbackAttribute>()!.Callback);
    }
}
