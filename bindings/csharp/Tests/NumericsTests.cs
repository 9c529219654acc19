#if NET
using System.Numerics;

internal class NumericsTests : Fixture
{
    private struct Mover { public Vector3 Speed; public Matrix4x4 Basis; }

    private class Rig
    {
        public Vector2 Size = new(1, 2);
        public Vector4? Tint;
        public Quaternion Turn = Quaternion.Identity;
        public List<Vector3> Route = [Vector3.UnitY];
        public Matrix4x4 Basis = Matrix4x4.CreateTranslation(1, 2, 3);
        [Kind("f32[16]")] public Matrix4x4 Flat = Matrix4x4.CreateTranslation(4, 5, 6);
    }

    public void TheyConvertBothWays()
    {
        Equal<Vec2>(new Vec2(1, 2), new Vector2(1, 2));
        Equal<Vector2>(new Vector2(1, 2), new Vec2(1, 2));
        Equal<Vec4>(new Vec4(1, 2, 3, 4), new Vector4(1, 2, 3, 4));
        Equal<Vector4>(new Vector4(1, 2, 3, 4), new Vec4(1, 2, 3, 4));
        Equal<Quaternion>(new Quaternion(1, 2, 3, 4), new Quat(1, 2, 3, 4));
        Equal<Vector3>(new Vector3(1, 2, 3), new Vec3(1, 2, 3));
        Equal(new Vec4(1, 2, 3, 1), ((Mat4)Matrix4x4.CreateTranslation(1, 2, 3)).W);
    }

    public void AWorldMatrixMovesPointsAsNumericsWould()
    {
        var (place, turn) = (new Vector3(1, 2, 3), Quaternion.CreateFromYawPitchRoll(0.3f, 0.5f, 0.7f));
        SceneObject guard = Scene.Instantiate(Guard, transform: new LocalTransform(place, turn, Vector3.One));
        Matrix4x4 world = Scene.Read(guard, Types.IdOf<WorldTransform>()).Matrix;
        Vector3 expected = Vector3.Transform(Vector3.UnitX, turn) + place;
        True(Vector3.Distance(expected, Vector3.Transform(Vector3.UnitX, world)) < 1e-5f);
    }

    public void TheyAreFields()
    {
        Types.Define<Mover>();
        Types.Define<Rig>();
        SceneComponent mover = First.Add(new Mover { Speed = new(1, 2, 3), Basis = Matrix4x4.CreateScale(2) });
        Equal((new Vec3(1, 2, 3), 2f), (mover.GetField<Vec3>("Speed"), mover.Get<Mover>().Basis.M22));

        SceneComponent part = First.Add<Rig>();
        Rig rig = part.Get<Rig>();
        Equal((new Vector2(1, 2), Quaternion.Identity, Vector3.UnitY), (rig.Size, rig.Turn, rig.Route.Single()));
        Equal((new Vector3(1, 2, 3), new Vec4(4, 5, 6, 1)), (rig.Basis.Translation, part.GetField<Mat4>("Flat").W));
        rig.Tint = Vector4.UnitW;
        part.Set(rig);
        Equal(Vector4.UnitW, part.Get<Rig>().Tint);
    }
}
#endif
