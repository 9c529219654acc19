using System.Text;

namespace Prefabric.Interop;

/// <summary>The conventions of the C interface: statuses, text, arrays, reports and buffers.</summary>
internal static unsafe class Calls
{
    public delegate uint ListCall<T>(T* items, nuint capacity, nuint* count) where T : unmanaged;

    private static readonly UTF8Encoding Strict =
        new(encoderShouldEmitUTF8Identifier: false, throwOnInvalidBytes: true);

    public static void Check(uint status)
    {
        Exception? cause = ReaderBridge.TakeFailure();
        if (status == PF_OK) return;
        string message = Text(pf_last_error());
        if (cause == null || status != PF_ERROR_IO) throw new PrefabricException((ErrorCode)status, message);
        throw new PrefabricException((ErrorCode)status, $"{message}: {cause.Message}", cause);
    }

    public static uint Flag(bool isSet, uint bit = 1) => isSet ? bit : 0;

    public static uint Index(int index) =>
        index >= 0 ? (uint)index : throw new ArgumentOutOfRangeException(nameof(index), index, "It is negative.");

    public static uint Index(int? index) => index is int given ? Index(given) : PF_NO_INDEX;

    public static int? OptionalIndex(uint index) => index == PF_NO_INDEX ? null : checked((int)index);

    public static int Length(nuint count) => checked((int)count);

    public static T Required<T>(T? argument) where T : class =>
        argument ?? throw new ArgumentNullException(null, $"An argument of type {typeof(T).Name} is null.");

    /// <summary>Text for C. What C would cut short, or UTF-8 would replace, is refused.</summary>
    public static byte[]? Utf8(string? text)
    {
        if (text == null) return null;
        int zero = text.IndexOf('\0');
        if (zero >= 0) throw new ArgumentException($"The text has a zero character at index {zero}.");
        var bytes = new byte[Strict.GetByteCount(text) + 1];
        Strict.GetBytes(text, 0, text.Length, bytes, 0);
        return bytes;
    }

    public static string Text(byte* text)
    {
        int length = 0;
        while (text[length] != 0) length++;
        return Encoding.UTF8.GetString(text, length);
    }

    public static string? OptionalText(byte* text) => text == null ? null : Text(text);

    /// <summary>Another thread may lengthen the text between two calls, so this repeats until it fits.</summary>
    public static string ReadText(ListCall<byte> call)
    {
        const int Usual = 256;
        byte* room = stackalloc byte[Usual];
        nuint length;
        Check(call(room, Usual, &length));
        if (length < Usual) return Encoding.UTF8.GetString(room, (int)length);
        while (true)
        {
            var bytes = new byte[Length(length + 1)];
            fixed (byte* start = bytes) Check(call(start, (nuint)bytes.Length, &length));
            if (length < (nuint)bytes.Length) return Encoding.UTF8.GetString(bytes, 0, (int)length);
        }
    }

    /// <summary>As <see cref="ReadText"/>, for an array.</summary>
    public static T[] ReadList<T>(ListCall<T> call) where T : unmanaged
    {
        T[] items = [];
        while (true)
        {
            nuint count;
            fixed (T* start = items) Check(call(start, (nuint)items.Length, &count));
            if (count <= (nuint)items.Length)
            {
                Array.Resize(ref items, (int)count);
                return items;
            }
            items = new T[Length(count)];
        }
    }

    public static T[] ToArray<T>(T* items, nuint count) where T : unmanaged
    {
        var copy = new T[Length(count)];
        long size = (long)copy.Length * sizeof(T);
        if (size == 0) return copy;
        fixed (T* start = copy) Buffer.MemoryCopy(items, start, size, size);
        return copy;
    }

    public static int[] ToIndices(uint* indices, nuint count) => ToArray((int*)indices, count);

    public static T[] Tabulate<T>(nuint count, Func<uint, T> read)
    {
        var items = new T[Length(count)];
        for (uint index = 0; index < items.Length; index++) items[index] = read(index);
        return items;
    }

    /// <summary>Copies a buffer, and frees it.</summary>
    public static byte[] TakeBytes(pf_buffer buffer)
    {
        using (buffer) return ToArray((byte*)pf_buffer_data(buffer), pf_buffer_size(buffer));
    }

    /// <summary>Checks a call, and copies and frees its report.</summary>
    public static IReadOnlyList<ReportEntry> TakeReport(uint status, pf_report report)
    {
        using (report)
        {
            Check(status);
            var entries = new ReportEntry[Length(pf_report_count(report))];
            for (int index = 0; index < entries.Length; index++)
            {
                var entry = new pf_entry { struct_size = (uint)sizeof(pf_entry) };
                Check(pf_report_entry(report, (nuint)index, &entry));
                entries[index] = new ReportEntry(entry);
            }
            return entries;
        }
    }

    /// <summary>Checks a call, and adds its report to the caller's list if there is one.</summary>
    public static void TakeReport(uint status, pf_report report, ICollection<ReportEntry>? into)
    {
        if (into == null)
        {
            using (report) Check(status);
            return;
        }
        foreach (ReportEntry entry in TakeReport(status, report)) into.Add(entry);
    }
}
