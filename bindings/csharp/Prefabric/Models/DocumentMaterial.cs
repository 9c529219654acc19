namespace Prefabric;

/// <summary>What a simple renderer needs of a material. <see cref="Document.GetText"/> has all of it.</summary>
public sealed unsafe class DocumentMaterial
{
    internal DocumentMaterial(pf_material raw, string name)
    {
        (Name, BaseColor, Emissive) = (name, *(Vec4*)raw.base_color, *(Vec3*)raw.emissive);
        (Metallic, Roughness, AlphaCutoff) = (raw.metallic, raw.roughness, raw.alpha_cutoff);
        BaseColorImage = OptionalIndex(raw.base_color_image);
        IsBlended = (raw.flags & PF_MATERIAL_BLENDED) != 0;
        IsDoubleSided = (raw.flags & PF_MATERIAL_DOUBLE_SIDED) != 0;
    }

    /// <summary>Its name, or "".</summary>
    public string Name { get; }
    /// <summary>Linear red, green, blue and alpha, which multiply the image.</summary>
    public Vec4 BaseColor { get; }
    /// <summary>An index among the document's images, or null.</summary>
    public int? BaseColorImage { get; }
    /// <summary>From 0 to 1.</summary>
    public float Metallic { get; }
    /// <summary>From 0 to 1.</summary>
    public float Roughness { get; }
    /// <summary>Linear red, green and blue.</summary>
    public Vec3 Emissive { get; }
    /// <summary>Where its alpha is below this, nothing is drawn. Zero unless it is masked.</summary>
    public float AlphaCutoff { get; }
    /// <summary>Whether its alpha blends it with what lies behind.</summary>
    public bool IsBlended { get; }
    /// <summary>Whether its back faces are drawn too.</summary>
    public bool IsDoubleSided { get; }
}
