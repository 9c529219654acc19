namespace Prefabric;

/// <summary>On the root of a model's instantiation.</summary>
[StoredName("pf.Model")]
public struct ModelComponent
{
    /// <summary>The source of its assets. For an imported prefab, that is the prefab's UUID.</summary>
    public Uuid Source;
    /// <summary>A digest of how the document numbers its nodes.</summary>
    public Uuid Numbering;
}

/// <summary>On every object that was made from a node.</summary>
[StoredName("pf.Node")]
public struct NodeComponent
{
    /// <summary>The root of its instantiation.</summary>
    public Handle Root;
    /// <summary>The node's index in the document. A re-import may change it.</summary>
    public uint Index;
}

/// <summary>On an object that draws a mesh.</summary>
[StoredName("pf.Mesh")]
public struct MeshComponent
{
    /// <summary>What to draw; see <see cref="PrefabCache.FindMesh"/>.</summary>
    public Asset Asset;
    /// <summary>The index in the document of the mesh that it was imported with.</summary>
    public uint Index;
}

/// <summary>Beside a mesh that has morph targets.</summary>
[StoredName("pf.Morph")]
public struct MorphComponent
{
    /// <summary>An array of float, with one weight for each target.</summary>
    public Value Weights;
}

/// <summary>Add it beside a mesh, as in a variant, to draw that with another material.</summary>
[StoredName("pf.Material")]
public struct MaterialComponent
{
    /// <summary>A material of any imported prefab.</summary>
    public Asset Asset;
    /// <summary>The material of the mesh's own model that it stands in for, or none for each of them.</summary>
    public Asset Replaces;
}

/// <summary>Beside a skinned mesh.</summary>
[StoredName("pf.Skin")]
public struct SkinComponent
{
    /// <summary>The <see cref="PoseComponent"/> that it shares with the other users of its skin.</summary>
    public Handle Pose;
}

/// <summary>On the root of an instantiation, once for each skin that it uses.</summary>
[StoredName("pf.Pose")]
public struct PoseComponent
{
    /// <summary>The skin.</summary>
    public Asset Asset;
    /// <summary>An array of <see cref="Handle"/>, in the order that the mesh's joint indices count them.</summary>
    public Value Joints;
    /// <summary>An array of <see cref="Mat4"/>, with one for each joint.</summary>
    public Value InverseBindMatrices;
    /// <summary>The skin's index in the document.</summary>
    public uint Index;
}

/// <summary>A camera, with the fields of <see cref="DocumentCamera"/>.</summary>
[StoredName("pf.Camera")]
public struct CameraComponent
{
    /// <inheritdoc cref="DocumentCamera.Projection"/>
    public ProjectionKind Projection;
    /// <inheritdoc cref="DocumentCamera.YFov"/>
    public float YFov;
    /// <inheritdoc cref="DocumentCamera.AspectRatio"/>
    public float AspectRatio;
    /// <inheritdoc cref="DocumentCamera.XMag"/>
    public float XMag;
    /// <inheritdoc cref="DocumentCamera.YMag"/>
    public float YMag;
    /// <inheritdoc cref="DocumentCamera.ZNear"/>
    public float ZNear;
    /// <inheritdoc cref="DocumentCamera.ZFar"/>
    public float ZFar;
}

/// <summary>A light, with the fields of <see cref="DocumentLight"/>.</summary>
[StoredName("pf.Light")]
public struct LightComponent
{
    /// <inheritdoc cref="DocumentLight.Kind"/>
    public LightKind Kind;
    /// <inheritdoc cref="DocumentLight.Color"/>
    public Vec3 Color;
    /// <inheritdoc cref="DocumentLight.Intensity"/>
    public float Intensity;
    /// <inheritdoc cref="DocumentLight.Range"/>
    public float Range;
    /// <inheritdoc cref="DocumentLight.InnerConeAngle"/>
    public float InnerConeAngle;
    /// <inheritdoc cref="DocumentLight.OuterConeAngle"/>
    public float OuterConeAngle;
    /// <summary>What animation channels call it, or <see cref="uint.MaxValue"/>.</summary>
    public uint LightId;
}
