namespace Prefabric.Interop;

/// <summary>What a cache shares with its scenes and prefabs. It stands for the cache, but does not hold it.</summary>
internal sealed class ProjectState(RegistryState registry, long fileBytes)
{
    public RegistryState Registry { get; } = registry;

    /// <summary>As <see cref="Limits.FileBytes"/>.</summary>
    public long FileBytes { get; } = fileBytes;
}
