using System.Runtime.CompilerServices;

internal static class Assert
{
    public static void True(bool claim, string what = "a claim", [CallerLineNumber] int line = 0)
    {
        if (!claim) throw new Exception($"line {line}: {what} does not hold");
    }

    public static void Equal<T>(T expected, T actual, [CallerLineNumber] int line = 0) =>
        True(EqualityComparer<T>.Default.Equals(expected, actual), $"{expected} == {actual}", line);

    public static void Same<T>(T[] expected, IEnumerable<T> actual, [CallerLineNumber] int line = 0) =>
        True(expected.SequenceEqual(actual), $"[{string.Join(", ", expected)}] == [{string.Join(", ", actual)}]", line);

    public static void Contains(string part, string text, [CallerLineNumber] int line = 0) =>
        True(text.Contains(part), $"\"{part}\" in \"{text}\"", line);

    public static T Throws<T>(Action action, [CallerLineNumber] int line = 0) where T : Exception
    {
        try { action(); }
        catch (T expected) { return expected; }
        throw new Exception($"line {line}: no {typeof(T).Name} was thrown");
    }

    public static PrefabricException Fails(ErrorCode code, Action action, [CallerLineNumber] int line = 0)
    {
        PrefabricException failure = Throws<PrefabricException>(action, line);
        True(failure.Code == code, $"{code} == {failure.Code} ({failure.Message})", line);
        return failure;
    }
}
