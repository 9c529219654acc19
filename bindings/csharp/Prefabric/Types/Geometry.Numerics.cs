// netstandard2.0 has these types only through a package, which the binding does not depend on.
#if NET
using System.Numerics;

namespace Prefabric;

public partial record struct Vec2
{
    /// <summary>The same vector.</summary>
    public static implicit operator Vec2(Vector2 value) => new(value.X, value.Y);
    /// <summary>The same vector.</summary>
    public static implicit operator Vector2(Vec2 value) => new(value.X, value.Y);
}

public partial record struct Vec3
{
    /// <summary>The same vector.</summary>
    public static implicit operator Vec3(Vector3 value) => new(value.X, value.Y, value.Z);
    /// <summary>The same vector.</summary>
    public static implicit operator Vector3(Vec3 value) => new(value.X, value.Y, value.Z);
}

public partial record struct Vec4
{
    /// <summary>The same vector.</summary>
    public static implicit operator Vec4(Vector4 value) => new(value.X, value.Y, value.Z, value.W);
    /// <summary>The same vector.</summary>
    public static implicit operator Vector4(Vec4 value) => new(value.X, value.Y, value.Z, value.W);
}

public partial record struct Quat
{
    /// <summary>The same rotation.</summary>
    public static implicit operator Quat(Quaternion value) => new(value.X, value.Y, value.Z, value.W);
    /// <summary>The same rotation.</summary>
    public static implicit operator Quaternion(Quat value) => new(value.X, value.Y, value.Z, value.W);
}

public partial record struct Mat4
{
    /// <summary>The same transform. System.Numerics multiplies row vectors, so its rows are these columns.</summary>
    public static implicit operator Mat4(Matrix4x4 value) =>
        new(value.GetRow(0), value.GetRow(1), value.GetRow(2), value.GetRow(3));
    /// <summary>The same transform. System.Numerics multiplies row vectors, so its rows are these columns.</summary>
    public static implicit operator Matrix4x4(Mat4 value) => Matrix4x4.Create(value.X, value.Y, value.Z, value.W);
}
#endif
