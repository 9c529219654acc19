namespace Prefabric;

/// <summary>A camera of a document, which looks along its node's -Z.</summary>
public sealed unsafe class DocumentCamera
{
    /// <summary>Its name, or "".</summary>
    public string Name { get; set; } = "";
    /// <summary>Perspective or orthographic.</summary>
    public ProjectionKind Projection { get; set; } = ProjectionKind.Perspective;
    /// <summary>Perspective: the vertical field of view, in radians.</summary>
    public float YFov { get; set; }
    /// <summary>Perspective: width over height, or zero for that of the viewport.</summary>
    public float AspectRatio { get; set; }
    /// <summary>Orthographic: half the width.</summary>
    public float XMag { get; set; }
    /// <summary>Orthographic: half the height.</summary>
    public float YMag { get; set; }
    /// <summary>The distance to the near plane.</summary>
    public float ZNear { get; set; }
    /// <summary>The distance to the far plane, or zero for none.</summary>
    public float ZFar { get; set; }

    internal static DocumentCamera From(pf_camera raw, string name) => new()
    {
        Name = name,
        Projection = (ProjectionKind)raw.projection,
        YFov = raw.y_fov,
        AspectRatio = raw.aspect_ratio,
        XMag = raw.x_mag,
        YMag = raw.y_mag,
        ZNear = raw.z_near,
        ZFar = raw.z_far,
    };

    internal pf_camera ToNative() => new()
    {
        struct_size = (uint)sizeof(pf_camera),
        projection = (uint)Projection,
        y_fov = YFov,
        aspect_ratio = AspectRatio,
        x_mag = XMag,
        y_mag = YMag,
        z_near = ZNear,
        z_far = ZFar,
    };
}

/// <summary>A light of a document, which shines along its node's -Z.</summary>
public sealed unsafe class DocumentLight
{
    /// <summary>Its name, or "".</summary>
    public string Name { get; set; } = "";
    /// <summary>Point, spot or directional.</summary>
    public LightKind Kind { get; set; } = LightKind.Point;
    /// <summary>Linear red, green and blue.</summary>
    public Vec3 Color { get; set; } = new(1, 1, 1);
    /// <summary>In candela, or lux for a directional light.</summary>
    public float Intensity { get; set; } = 1;
    /// <summary>Zero for no cut-off.</summary>
    public float Range { get; set; }
    /// <summary>Spot: where it starts to fade, in radians from the axis.</summary>
    public float InnerConeAngle { get; set; }
    /// <summary>Spot: where it ends, in radians from the axis.</summary>
    public float OuterConeAngle { get; set; }

    internal static DocumentLight From(pf_light raw, string name) => new()
    {
        Name = name,
        Kind = (LightKind)raw.kind,
        Color = *(Vec3*)raw.color,
        Intensity = raw.intensity,
        Range = raw.range,
        InnerConeAngle = raw.inner_cone_angle,
        OuterConeAngle = raw.outer_cone_angle,
    };

    internal pf_light ToNative()
    {
        var raw = new pf_light
        {
            struct_size = (uint)sizeof(pf_light),
            kind = (uint)Kind,
            intensity = Intensity,
            range = Range,
            inner_cone_angle = InnerConeAngle,
            outer_cone_angle = OuterConeAngle,
        };
        *(Vec3*)raw.color = Color;
        return raw;
    }
}
