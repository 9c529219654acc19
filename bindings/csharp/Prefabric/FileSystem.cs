namespace Prefabric;

/// <summary>What a <see cref="FileSystem"/> tells of a file or folder.</summary>
public readonly struct FileDescription
{
    /// <summary>A file's length in bytes.</summary>
    public long Size { get; init; }
    /// <summary>Whether it is a folder.</summary>
    public bool IsFolder { get; init; }
    /// <summary>Whether a save must refuse to replace it.</summary>
    public bool IsReadOnly { get; init; }
    /// <summary>Changes whenever the content does, which saves reading it to find out. Zero if there is none.</summary>
    public long Version { get; init; }
}

/// <summary>
/// Files that come from the game, such as those of an archive. A path has / between its parts. It is relative if yours
/// was, and "." is the current folder. The methods may run on several threads at once, and must not call the library.
/// An exception fails the call that asked, as its inner exception. One from List is only an entry in its report.
/// </summary>
public abstract class FileSystem
{
    /// <summary>Tells of a file or a folder, or returns null if there is none.</summary>
    public abstract FileDescription? Describe(string path);

    /// <summary>The content of a file.</summary>
    public abstract byte[] Read(string path);

    /// <summary>The names of the files and folders in a folder.</summary>
    public virtual IEnumerable<string> List(string folder) => throw new NotSupportedException("It lists no folders.");

    /// <summary>Makes or replaces a file, and the folders on the way. On failure it leaves the old content.</summary>
    public virtual void Write(string path, byte[] bytes) => throw new NotSupportedException("It writes no files.");

    /// <summary>Deletes a file.</summary>
    public virtual void Remove(string path) => throw new NotSupportedException("It removes no files.");
}
