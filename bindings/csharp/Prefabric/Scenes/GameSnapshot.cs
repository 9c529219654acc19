namespace Prefabric;

/// <summary>A game as it was at one moment, to be saved later or on another thread.</summary>
public sealed class GameSnapshot : IDisposable
{
    private readonly pf_snapshot raw;

    internal GameSnapshot(pf_snapshot snapshot) => raw = snapshot;

    /// <summary>The rest of <see cref="Collection.SaveGame"/>, which does not touch the scene.</summary>
    public IReadOnlyList<ReportEntry> Save(string path, FileFormat format = FileFormat.Automatic) =>
        TakeReport(pf_snapshot_save(raw, Utf8(path), (uint)format, out var report), report);

    /// <summary>The bytes that <see cref="Save"/> would write.</summary>
    public byte[] SaveBytes(FileFormat format = FileFormat.Automatic, ICollection<ReportEntry>? report = null)
    {
        TakeReport(pf_snapshot_save_memory(raw, (uint)format, out var buffer, out var entries), entries, report);
        return TakeBytes(buffer);
    }

    /// <summary>Writes what <see cref="Save"/> would to a stream.</summary>
    public Task<IReadOnlyList<ReportEntry>> SaveAsync(
        Stream stream, FileFormat format = FileFormat.Automatic, CancellationToken cancellationToken = default) =>
        Streams.Save(stream, report => SaveBytes(format, report), cancellationToken);

    /// <summary>Frees the copy.</summary>
    public void Dispose() => raw.Dispose();
}
