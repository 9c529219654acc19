namespace Prefabric.Interop;

/// <summary>The stream forms of loads and saves. The library's own work runs on the thread pool.</summary>
internal static class Streams
{
    private const long DefaultFileBytes = 1L << 30;

    /// <summary>Reads to the end, but gives up at the limit: a stream may have no end.</summary>
    public static async Task<T> Load<T>(Stream stream, long fileBytes, Func<byte[], T> load, CancellationToken token)
    {
        if (!Required(stream).CanRead) throw new ArgumentException("It cannot be read.", nameof(stream));
        long limit = Math.Min(fileBytes > 0 ? fileBytes : DefaultFileBytes, int.MaxValue);
        using var whole = new MemoryStream();
        var chunk = new byte[81920];
        while (await stream.ReadAsync(chunk, 0, chunk.Length, token).ConfigureAwait(false) is > 0 and int count)
        {
            token.ThrowIfCancellationRequested();
            if (whole.Length + count > limit)
                throw new PrefabricException(
                    ErrorCode.Limit, $"the stream holds more than the file size limit of {limit} bytes");
            whole.Write(chunk, 0, count);
        }
        return await Task.Run(() => load(whole.ToArray()), token).ConfigureAwait(false);
    }

    public static async Task<IReadOnlyList<ReportEntry>> Save(
        Stream stream, Func<List<ReportEntry>, byte[]> save, CancellationToken token)
    {
        if (!Required(stream).CanWrite) throw new ArgumentException("It cannot be written.", nameof(stream));
        var report = new List<ReportEntry>();
        byte[] bytes = await Task.Run(() => save(report), token).ConfigureAwait(false);
        await stream.WriteAsync(bytes, 0, bytes.Length, token).ConfigureAwait(false);
        await stream.FlushAsync(token).ConfigureAwait(false);
        return report;
    }

    /// <summary>The snapshot is taken before this returns, so the game can go on at once.</summary>
    public static async Task<IReadOnlyList<ReportEntry>> SaveGame(
        Stream stream, Collection game, FileFormat format, CancellationToken token)
    {
        token.ThrowIfCancellationRequested();
        using GameSnapshot snapshot = game.SnapshotGame();
        return await snapshot.SaveAsync(stream, format, token).ConfigureAwait(false);
    }
}
