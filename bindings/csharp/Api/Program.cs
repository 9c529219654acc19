// Prints what a caller can depend on in the assembly that the argument names, one fact a line, for tools/api_csharp.py.
using System.Reflection;
using System.Runtime.CompilerServices;

Assembly assembly = Assembly.LoadFrom(args[0]);
foreach (string fact in assembly.GetExportedTypes().SelectMany(TypeFacts)) Console.WriteLine(fact);

IEnumerable<string> TypeFacts(Type type)
{
    string name = $"{type.Namespace}.{Name(type)}";
    yield return $"{name} is a type{Constraints(type.GetGenericArguments())}";
    if (!type.IsSealed) yield return $"{name} is not sealed";
    if (!type.IsAbstract) yield return $"{name} is neither abstract nor static";
    if (type.IsEnum) yield return $"{name} is stored as {Name(type.GetEnumUnderlyingType())}";
    for (Type? parent = type.BaseType; parent != null && parent != typeof(object); parent = parent.BaseType)
        yield return $"{name} derives from {Name(parent)}";
    // The interfaces that come from a base class of the runtime's change with its versions.
    Type[] inherited = type.BaseType?.Assembly == assembly ? [] : type.BaseType?.GetInterfaces() ?? [];
    foreach (Type contract in type.GetInterfaces().Except(inherited).Where(contract => contract.IsVisible))
        yield return $"{name} implements {Name(contract)}";
    foreach (MemberInfo member in type.GetMembers().Where(member => member.Module.Assembly == assembly))
    {
        foreach (string fact in MemberFacts(member)) yield return $"{name}.{fact}";
    }
}

// Properties, indexers, events and operators are listed as their methods.
static IEnumerable<string> MemberFacts(MemberInfo member)
{
    if (member is FieldInfo { IsSpecialName: false } field)
    {
        string value = field.IsLiteral ? $" = {field.GetRawConstantValue()}" : "";
        yield return $"{field.Name}{value}: {(field.IsStatic ? "static " : "")}{Name(field.FieldType)}";
        if (!field.IsLiteral && !field.IsInitOnly) yield return $"{field.Name} can be set";
    }
    else if (member is MethodBase method && !IsPlumbing(method))
    {
        foreach (string fact in CallFacts(method)) yield return fact;
    }
}

static bool IsPlumbing(MethodBase method) =>
    method.Name == "<Clone>$" || (method.DeclaringType!.IsSubclassOf(typeof(Delegate)) && method.Name != "Invoke");

// A fact for each number of arguments that a call may pass, so that a new optional parameter only adds facts.
static IEnumerable<string> CallFacts(MethodBase method)
{
    ParameterInfo[] parameters = method.GetParameters();
    Type[] generics = method.IsGenericMethod ? method.GetGenericArguments() : [];
    string head = (method.IsConstructor ? "new" : method.Name) + Arguments(generics), tail = Constraints(generics);
    if (method is MethodInfo { ReturnParameter: var result })
    {
        bool isInit = result.GetRequiredCustomModifiers().Any(modifier => modifier.Name == "IsExternalInit");
        tail = $": {(method.IsStatic ? "static " : "")}{(isInit ? "init" : Name(result.ParameterType))}{tail}";
    }
    string receiver = method.IsDefined(typeof(ExtensionAttribute)) ? "this " : "";
    string Call(int count) => $"{head}({receiver}{string.Join(", ", parameters[..count].Select(Parameter))}){tail}";

    yield return Call(parameters.Length);
    foreach (ParameterInfo optional in parameters.Where(parameter => parameter.IsOptional))
    {
        yield return Call(optional.Position);
        object value = optional.RawDefaultValue is string text ? $"\"{text}\"" : optional.RawDefaultValue ?? "null";
        yield return $"{Call(optional.Position + 1)}, the last being {value} by default";
    }
}

static string Parameter(ParameterInfo parameter)
{
    Type type = parameter.ParameterType;
    string text = $"{Name(type.IsByRef ? type.GetElementType()! : type)} {parameter.Name}";
    if (type.IsByRef) return $"{(parameter.IsOut ? "out" : parameter.IsIn ? "in" : "ref")} {text}";
    return parameter.IsDefined(typeof(ParamArrayAttribute)) ? $"params {text}" : text;
}

static string Name(Type type)
{
    if (type.HasElementType) return Name(type.GetElementType()!) + (type.IsArray ? "[]" : type.IsPointer ? "*" : "&");
    string outer = type.IsNested && !type.IsGenericParameter ? $"{Name(type.DeclaringType!)}." : "";
    return outer + type.Name.Split('`')[0] + Arguments(type.GetGenericArguments());
}

static string Arguments(Type[] types) => types.Length == 0 ? "" : $"<{string.Join(", ", types.Select(Name))}>";

static string Constraints(Type[] generics) => string.Concat(generics.Select(generic =>
{
    var special = generic.GenericParameterAttributes & GenericParameterAttributes.SpecialConstraintMask;
    bool isUnmanaged = generic.CustomAttributes.Any(one => one.AttributeType.Name == "IsUnmanagedAttribute");
    string[] limits = [.. generic.GetGenericParameterConstraints().Select(Name)];
    if (special != 0) limits = [isUnmanaged ? "unmanaged" : special.ToString(), .. limits];
    return limits.Length == 0 ? "" : $" where {generic.Name} : {string.Join(", ", limits)}";
}));
