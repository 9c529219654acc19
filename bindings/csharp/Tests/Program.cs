// Runs each public method of the classes named *Tests, from the root of the checkout. An argument picks them by name.
using System.Reflection;

int passed = 0, failed = 0;
foreach (Type suite in typeof(Assert).Assembly.GetTypes().Where(type => type.Name.EndsWith("Tests")))
{
    foreach (MethodInfo test in suite.GetMethods(
        BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly))
    {
        string name = $"{suite.Name}.{test.Name}";
        if (args.Length > 0 && !name.Contains(args[0])) continue;
        Console.Write($"{name} ... ");
        try
        {
            object fixture = Activator.CreateInstance(suite)!;
            using (fixture as IDisposable) test.Invoke(fixture, null);
            Console.WriteLine("ok");
            passed++;
        }
        catch (TargetInvocationException failure)
        {
            Console.WriteLine($"FAILED\n{failure.InnerException}");
            failed++;
        }
    }
}
Console.WriteLine($"{passed} passed, {failed} failed");
return failed == 0 && passed > 0 ? 0 : 1;
