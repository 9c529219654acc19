#if NET
using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using System.Reflection.Emit;
#endif

/// <summary>Reads the built assembly for what trimming and Native AOT break.</summary>
internal class TrimmingTests
{
    private static readonly System.Reflection.Assembly Binding = typeof(TypeRegistry).Assembly;

    public void NoCallNeedsTokensOrNewCode()
    {
        string names = System.Text.Encoding.ASCII.GetString(File.ReadAllBytes(Binding.Location));
        Contains("GetFields", names);
        string[] banned = ["MetadataToken", "MakeGeneric", "MakeArrayType", "Reflection.Emit", "Linq.Expressions"];
        Same([], banned.Where(names.Contains));
    }

#if NET
    public void OnlyOneClassReflectsOnMembers()
    {
        const BindingFlags All = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance |
            BindingFlags.Static | BindingFlags.DeclaredOnly;
        var calls = (
            from type in Binding.GetTypes()
            from caller in type.GetMembers(All).OfType<MethodBase>()
            from callee in CalleesOf(caller)
            where callee.Module.Assembly != Binding
            select (Caller: type, Callee: callee)).ToArray();
        Same([], calls.Where(call => IsUnsafe(call.Callee)).Select(call => $"{call}"));
        Same([nameof(Reflected)],
            calls.Where(call => NeedsMembers(call.Callee)).Select(call => call.Caller.Name).Distinct());
    }

    public void RegistrationKeepsMembers()
    {
        MethodInfo[] entries =
        [
            .. Binding.GetExportedTypes().SelectMany(type => type.GetMethods()).Where(method =>
                method.Name is "Define" or "Redefine" or "Keep" || method is { Name: "Of", IsStatic: true }),
        ];
        ICustomAttributeProvider[] types =
        [
            .. entries.SelectMany(method => method.GetGenericArguments()),
            .. entries.SelectMany(method => method.GetParameters()).Where(it => it.ParameterType == typeof(Type)),
        ];
        True(types.Length >= 11 && types.All(IsAnnotated));
        True(Binding.GetCustomAttributes<AssemblyMetadataAttribute>()
            .Any(it => it is { Key: "IsTrimmable", Value: "True" }));
    }

    private static bool IsAnnotated(ICustomAttributeProvider part) =>
        part.IsDefined(typeof(DynamicallyAccessedMembersAttribute), false);

    private static bool IsUnsafe(MethodBase method) =>
        method.IsDefined(typeof(RequiresUnreferencedCodeAttribute)) ||
        method.IsDefined(typeof(RequiresDynamicCodeAttribute));

    private static bool NeedsMembers(MethodBase method) =>
        IsAnnotated(method) || method.GetParameters().Any(IsAnnotated);

    private static readonly Dictionary<short, OpCode> Codes =
        typeof(OpCodes).GetFields().Select(field => (OpCode)field.GetValue(null)!).ToDictionary(code => code.Value);

    private static IEnumerable<MethodBase> CalleesOf(MethodBase caller)
    {
        byte[] body = caller.GetMethodBody()?.GetILAsByteArray() ?? [];
        Type[]? generics = caller.IsGenericMethod ? caller.GetGenericArguments() : null;
        for (int at = 0; at < body.Length;)
        {
            OpCode code = Codes[body[at] == 0xFE ? (short)(0xFE00 | body[at + 1]) : body[at]];
            at += code.Size;
            if (code.OperandType == OperandType.InlineMethod)
                yield return caller.Module.ResolveMethod(
                    BitConverter.ToInt32(body, at), caller.DeclaringType!.GetGenericArguments(), generics)!;
            at += code.OperandType switch
            {
                OperandType.InlineNone => 0,
                OperandType.ShortInlineBrTarget or OperandType.ShortInlineI or OperandType.ShortInlineVar => 1,
                OperandType.InlineVar => 2,
                OperandType.InlineI8 or OperandType.InlineR => 8,
                OperandType.InlineSwitch => 4 + 4 * BitConverter.ToInt32(body, at),
                _ => 4,
            };
        }
    }
#endif
}
