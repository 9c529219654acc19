internal struct Body
{
    public float Mass;
    [Transient] public long Native;
}

internal struct Frozen;

/// <summary>The fixture with the IDs that a game would look up, and no instance.</summary>
internal abstract class FrameFixture : Fixture
{
    protected readonly DataId<Stats> StatsId;
    protected readonly DataId<int> Hp;
    protected readonly DataId<Body> BodyId;
    protected readonly DataId<Frozen> FrozenId;
    protected readonly DataId<LocalTransform> Place;
    protected readonly DataId<WorldTransform> World;

    protected FrameFixture()
    {
        First.Destroy();
        Types.Define<Body>();
        Types.Define<Frozen>();
        (StatsId, Hp) = (Types.IdOf<Stats>(), Types.IdOf<Stats, int>("Hp"));
        (BodyId, FrozenId) = (Types.IdOf<Body>(), Types.IdOf<Frozen>());
        (Place, World) = (Types.IdOf<LocalTransform>(), Types.IdOf<WorldTransform>());
    }

    /// <summary>Guards whose hit points are their index.</summary>
    protected Handle[] SpawnGuards(int count)
    {
        var roots = new Handle[count];
        Scene.SpawnMany(Guard, count, new InitialValues().SetEach(Hp, [.. Enumerable.Range(0, count)]), roots);
        return roots;
    }

    protected SceneObject At(Handle handle) => Scene.GetObject(handle)!.Value;

    protected int[] HpOf(params Handle[] things)
    {
        var values = new int[things.Length];
        Scene.ReadMany(things, Hp, values);
        return values;
    }
}
