namespace Prefabric;

/// <summary>A field of kind vec2.</summary>
public partial record struct Vec2(float X, float Y);

/// <summary>A field of kind vec3.</summary>
public partial record struct Vec3(float X, float Y, float Z);

/// <summary>A field of kind vec4.</summary>
public partial record struct Vec4(float X, float Y, float Z, float W);

/// <summary>A field of kind quat: a rotation.</summary>
public partial record struct Quat(float X, float Y, float Z, float W)
{
    /// <summary>No rotation.</summary>
    public static Quat Identity => new(0, 0, 0, 1);
}

/// <summary>A 4 by 4 matrix, column after column. The translation is in <paramref name="W"/>.</summary>
/// <param name="X">The first column.</param>
/// <param name="Y">The second column.</param>
/// <param name="Z">The third column.</param>
/// <param name="W">The fourth column.</param>
public partial record struct Mat4(Vec4 X, Vec4 Y, Vec4 Z, Vec4 W)
{
    /// <summary>The matrix that changes nothing.</summary>
    public static Mat4 Identity => new(new(1, 0, 0, 0), new(0, 1, 0, 0), new(0, 0, 1, 0), new(0, 0, 0, 1));
}

/// <summary>A transform relative to the parent. Every object has one, which a view can reach.</summary>
[StoredName("pf.Transform")]
public struct LocalTransform(Vec3 translation, Quat rotation, Vec3 scale)
{
    /// <summary>Its position.</summary>
    public Vec3 Translation = translation;
    /// <summary>Its rotation.</summary>
    public Quat Rotation = rotation;
    /// <summary>Its scale.</summary>
    public Vec3 Scale = scale;

    /// <summary>The transform that changes nothing.</summary>
    public static LocalTransform Identity => At(default);

    /// <summary>A transform that only moves.</summary>
    public static LocalTransform At(Vec3 translation) => new(translation, Quat.Identity, new Vec3(1, 1, 1));
}

/// <summary>An object's own visibility flag. Every object has one, which a view can reach.</summary>
[StoredName("pf.Visible")]
public struct LocalVisibility
{
    /// <summary>The flag.</summary>
    public bool Visible;
}

/// <summary>An object's world matrix. Every object has one, which a query or a read by ID can reach.</summary>
[StoredName("pf.World")]
public readonly struct WorldTransform(Mat4 matrix)
{
    /// <summary>The matrix.</summary>
    public readonly Mat4 Matrix = matrix;
}
