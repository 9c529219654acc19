namespace Prefabric;

/// <summary>
/// An object of a scene or prefab. It keeps its collection from the collector, and needs no disposing.
/// </summary>
public readonly unsafe partial struct SceneObject : IEquatable<SceneObject>
{
    private readonly Collection? collection;

    internal SceneObject(Collection collection, ulong bits) =>
        (this.collection, Handle) = (collection, new Handle(bits));

    /// <summary>Its collection.</summary>
    public Collection Collection =>
        collection ?? throw new InvalidOperationException("A default SceneObject names nothing.");

    /// <summary>Its handle, for a field of kind ref.</summary>
    public Handle Handle { get; }

    private pf_collection Owner => Collection.Raw;

    private ulong Bits => Handle.Bits;

    /// <summary>Whether it exists now. A member that was removed is alive again when it returns.</summary>
    public bool IsAlive => collection != null && !Owner.IsClosed && collection.KindOf(Handle) == HandleKind.Object;

    /// <summary>Its permanent UUID.</summary>
    public Guid Id => Collection.IdOf(Handle);

    /// <summary>Where it comes from; null for a scene's own object.</summary>
    public Link? Link => Collection.LinkOf(Handle);

    /// <summary>Its name, which need not be unique.</summary>
    public string Name
    {
        get
        {
            var (owner, bits) = (Owner, Bits);
            return ReadText((text, capacity, length) => pf_object_name(owner, bits, text, capacity, length));
        }
    }

    /// <summary>Its parent, or null for a root. <see cref="Move"/> changes it.</summary>
    public SceneObject? Parent
    {
        get
        {
            ulong parent;
            Check(pf_object_parent(Owner, Bits, &parent));
            return Collection.ObjectOrNull(parent);
        }
    }

    /// <summary>What is true of it. Later versions may set more bits.</summary>
    public ObjectFlags Flags
    {
        get
        {
            uint flags;
            Check(pf_object_flags(Owner, Bits, &flags));
            return (ObjectFlags)flags;
        }
    }

    /// <summary>Its own visibility flag.</summary>
    public bool Visible => (Flags & ObjectFlags.Visible) != 0;

    /// <summary>Whether it and its subtree stay out of files and prefabs.</summary>
    public bool DoNotSave => (Flags & ObjectFlags.DoNotSave) != 0;

    /// <summary>Whether it and all its ancestors are visible.</summary>
    public bool IsShown
    {
        get
        {
            uint shown;
            Check(pf_object_is_shown(Owner, Bits, &shown));
            return shown != 0;
        }
    }

    /// <summary>Whether it and all its ancestors are switched on for queries.</summary>
    public bool IsEnabled
    {
        get
        {
            uint enabled;
            Check(pf_object_is_enabled(Owner, Bits, &enabled));
            return enabled != 0;
        }
    }

    /// <summary>Its local transform, runtime writes included.</summary>
    public LocalTransform Transform
    {
        get
        {
            LocalTransform transform;
            Check(pf_object_transform(Owner, Bits, (pf_transform*)&transform));
            return transform;
        }
    }

    /// <summary>Its local position.</summary>
    public Vec3 Translation => Transform.Translation;

    /// <summary>Its local rotation.</summary>
    public Quat Rotation => Transform.Rotation;

    /// <summary>Its local scale.</summary>
    public Vec3 Scale => Transform.Scale;

    /// <summary>Its world matrix, computed now. For many objects, use <see cref="Collection.ReadWorld"/>.</summary>
    public Mat4 World
    {
        get
        {
            Mat4 world;
            Check(pf_object_world(Owner, Bits, (pf_matrix*)&world));
            return world;
        }
    }

    // These are methods because C# refuses a property setter on a struct that a call returns, such as prefab.Root.

    /// <summary>Renames it.</summary>
    public void SetName(string name) => Check(pf_object_set_name(Owner, Bits, Utf8(name)));

    /// <summary>Sets its own visibility flag.</summary>
    public void SetVisible(bool visible) => Check(pf_object_set_visible(Owner, Bits, Flag(visible)));

    /// <summary>
    /// Switches it and its subtree off for queries, or on again. This edit adds or removes a "pf.Disabled" component.
    /// </summary>
    public void SetEnabled(bool enabled) => Check(pf_object_set_enabled(Owner, Bits, Flag(enabled)));

    /// <summary>Keeps it and its subtree out of files and prefabs, or lets them in again.</summary>
    public void SetDoNotSave(bool doNotSave) => Check(pf_object_set_do_not_save(Owner, Bits, Flag(doNotSave)));

    /// <summary>Writes its local transform, and records the parts that changed.</summary>
    public void SetTransform(LocalTransform transform) =>
        Check(pf_object_set_transform(Owner, Bits, (pf_transform*)&transform));

    /// <summary>Sets its local position, and records it even if it is the same.</summary>
    public void SetTranslation(Vec3 translation) => Check(pf_object_set_translation(Owner, Bits, (float*)&translation));

    /// <summary>Sets its local rotation, and records it even if it is the same.</summary>
    public void SetRotation(Quat rotation) => Check(pf_object_set_rotation(Owner, Bits, (float*)&rotation));

    /// <summary>Sets its local scale, and records it even if it is the same.</summary>
    public void SetScale(Vec3 scale) => Check(pf_object_set_scale(Owner, Bits, (float*)&scale));

    /// <summary>
    /// Writes the transform as a runtime write: it records nothing, and in a prefab it reaches no instance.
    /// </summary>
    public void SetTransformRuntime(LocalTransform transform) =>
        Check(pf_object_set_transform_runtime(Owner, Bits, (pf_transform*)&transform));

    /// <summary>Turns the runtime writes to it and its components into edits.</summary>
    public void Capture() => Check(pf_collection_capture(Owner, Bits));

    /// <summary>As <see cref="Collection.Discard"/>, for it and its subtree.</summary>
    public void Discard(bool onlyPoses = false) =>
        Check(pf_collection_discard(Owner, Bits, Flag(onlyPoses, PF_DISCARD_POSES)));

    /// <summary>Its children, in order.</summary>
    public SceneObject[] GetChildren() => Collection.GetChildren(Bits);

    /// <summary>It and its descendants, depth first in child order.</summary>
    public SceneObject[] GetSubtree() => Collection.GetSubtree(Bits);

    /// <summary>The first object at a path below it, such as "Arm/Hand", or null.</summary>
    public SceneObject? Find(string path) => Collection.Find(Bits, path);

    /// <summary>The first object below it with this name, depth first, or null.</summary>
    public SceneObject? FindName(string name) => Collection.FindName(Bits, name);

    /// <summary>Puts it under a parent (null for a root), just before one of its children (null for last).</summary>
    public void Move(SceneObject? parent, SceneObject? before = null) =>
        Check(pf_object_move(Owner, Bits, BitsOf(parent), BitsOf(before)));

    /// <summary>As <see cref="Move"/>, with more choices.</summary>
    /// <param name="parent">Null for a root.</param>
    /// <param name="before">Null for last.</param>
    /// <param name="keepWorld">The local transform changes so that the world transform stays.</param>
    /// <param name="leaveInstance">A member may leave its instance. It keeps its UUID and follows its prefab.</param>
    public void Reparent(
        SceneObject? parent, SceneObject? before = null, bool keepWorld = false, bool leaveInstance = false)
    {
        uint flags = Flag(keepWorld, PF_MOVE_KEEP_WORLD) | Flag(leaveInstance, PF_MOVE_LEAVE_INSTANCE);
        Check(pf_object_reparent(Owner, Bits, BitsOf(parent), BitsOf(before), flags));
    }

    /// <summary>Moves the subtree to another scene, with its UUIDs, overrides and runtime writes.</summary>
    public SceneObject Transfer(Collection scene, SceneObject? parent = null)
    {
        ulong moved;
        Check(pf_object_transfer(Owner, Bits, Required(scene).Raw, BitsOf(parent), &moved));
        return new SceneObject(scene, moved);
    }

    /// <summary>Sets the local transform that gives it this world matrix. Shear is lost.</summary>
    public void SetWorld(Mat4 world) => Check(pf_object_set_world(Owner, Bits, (pf_matrix*)&world));

    /// <summary>Destroys it and its subtree. For a member this records a removal, which can be reverted.</summary>
    public void Destroy() => Check(pf_object_destroy(Owner, Bits));

    /// <summary>Copies the subtree with new UUIDs into a collection, which may be its own.</summary>
    public SceneObject Duplicate(Collection target, SceneObject? parent = null)
    {
        ulong copy;
        Check(pf_object_duplicate(Owner, Bits, Required(target).Raw, BitsOf(parent), &copy));
        return new SceneObject(target, copy);
    }

    /// <summary>The subtree as text, for <see cref="Collection.Paste"/>.</summary>
    public string Copy()
    {
        Check(pf_object_copy(Owner, Bits, out pf_buffer buffer));
        return System.Text.Encoding.UTF8.GetString(TakeBytes(buffer));
    }

    /// <summary>Its handle.</summary>
    public static implicit operator Handle(SceneObject thing) => thing.Handle;
    /// <summary>Whether they are the same object.</summary>
    public static bool operator ==(SceneObject left, SceneObject right) => left.Equals(right);
    /// <summary>Whether they are different objects.</summary>
    public static bool operator !=(SceneObject left, SceneObject right) => !left.Equals(right);
    /// <inheritdoc/>
    public bool Equals(SceneObject other) => Handle == other.Handle;
    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is SceneObject other && Equals(other);
    /// <inheritdoc/>
    public override int GetHashCode() => Handle.GetHashCode();
    /// <inheritdoc/>
    public override string ToString() => IsAlive ? $"{Name} ({Id})" : "(dead object)";

    /// <summary>
    /// Zero is C's "none", which only null may mean: a default object would silently stand for the roots.
    /// </summary>
    internal static ulong BitsOf(SceneObject? thing)
    {
        if (thing is not { } given) return 0;
        if (given.collection == null) throw new ArgumentException("A default SceneObject names nothing.");
        return given.Bits;
    }
}
