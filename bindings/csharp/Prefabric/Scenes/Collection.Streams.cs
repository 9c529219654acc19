namespace Prefabric;

public sealed partial class Collection
{
    /// <summary>As <see cref="Load"/>, from a stream.</summary>
    public static Task<Collection> LoadAsync(
        PrefabCache cache, Stream stream, ICollection<ReportEntry>? report = null,
        CancellationToken cancellationToken = default) =>
        Streams.Load(
            stream, Required(cache).Project.FileBytes, bytes => LoadBytes(cache, bytes, report), cancellationToken);

    /// <summary>Writes what <see cref="Save"/> would to a stream. Its changes still count as unsaved.</summary>
    public Task<IReadOnlyList<ReportEntry>> SaveAsync(
        Stream stream, FileFormat format = FileFormat.Automatic, CancellationToken cancellationToken = default) =>
        Streams.Save(stream, report => SaveBytes(format, report), cancellationToken);

    /// <summary>As <see cref="Reload"/>, from a stream.</summary>
    public Task<IReadOnlyList<ReportEntry>> ReloadAsync(
        Stream stream, bool discardChanges = false, CancellationToken cancellationToken = default) =>
        Streams.Load(stream, Raw.Project!.FileBytes, bytes => ReloadBytes(bytes, discardChanges), cancellationToken);

    /// <summary>Writes the game, as it is at this call, to a stream. It may go on as soon as this returns.</summary>
    public Task<IReadOnlyList<ReportEntry>> SaveGameAsync(
        Stream stream, FileFormat format = FileFormat.Automatic, CancellationToken cancellationToken = default) =>
        Streams.SaveGame(stream, this, format, cancellationToken);

    /// <summary>As <see cref="LoadGame"/>, from a stream.</summary>
    public Task<IReadOnlyList<ReportEntry>> LoadGameAsync(
        Stream stream, CancellationToken cancellationToken = default) =>
        Streams.Load(stream, Raw.Project!.FileBytes, LoadGameBytes, cancellationToken);
}
