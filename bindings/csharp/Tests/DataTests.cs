internal class DataTests : FrameFixture
{
    private struct Cart
    {
        public byte Wheels;
        public Body Load;
    }

    [StoredName("Body")]
    private struct NewBody
    {
        public int Mass;
        [Transient] public long Native;
    }

    public void StructsAndFieldsAreReadAndWrittenById()
    {
        SceneObject guard = Scene.Instantiate(Guard, transform: LocalTransform.At(new Vec3(1, 2, 3)));
        SceneComponent second = guard.Add<Stats>();
        Scene.Write(guard, Hp, 7);
        Scene.Write(second.Handle, StatsId, second.Get<Stats>() with { Speed = 4 });
        Equal((7, 7, 100), (guard.Get<Stats>().Hp, Scene.Read(guard, StatsId).Hp, Scene.Read(second.Handle, Hp)));
        Equal(4, second.Get<Stats>().Speed);
        Equal("nobody", Scene.Read(guard, Types.IdOf<Stats, Value>("Title", "string")).ToText());
        Equal(Team.Blue, Scene.Read(guard, Types.IdOf<Team>("Stats", "Team")));
        Equal(new Vec4(1, 2, 3, 1), Scene.Read(guard.Find("Gun")!.Value, World).Matrix.W);
        Equal(new Vec3(1, 2, 3), Scene.Read(guard, Types.IdOf<LocalTransform, Vec3>("translation")));
        Equal((true, 7, false), (Scene.TryRead(guard, Hp, out int hp), hp, Scene.TryRead(guard, BodyId, out _)));
        Fails(ErrorCode.NotFound, () => Scene.Read(guard, BodyId));
        Fails(ErrorCode.Refused, () => Scene.Write(guard, World, default));

        Types.Define<Cart>();
        guard.Add(new Cart { Wheels = 4, Load = new Body { Mass = 9 } });
        Equal(9, Scene.Read(guard, Types.IdOf<Cart, float>("Load.Mass")));
    }

    public void ManyAreReadAndWrittenAtOnce()
    {
        Handle[] guards = SpawnGuards(3), mixed = [guards[2], Scene.Create("Rock"), guards[1]];
        var (values, found, components) = (new int[3], new bool[3], new Handle[3]);
        Fails(ErrorCode.NotFound, () => Scene.WriteMany(mixed, Hp, [5, 6, 7]));
        Same([0, 1, 2], HpOf(guards));
        Scene.WriteMany(mixed, Hp, [5, 6, 7], skipMissing: true);
        Scene.WriteMany(guards, Hp, [9], count: 1);
        Same([9, 7, 5], HpOf(guards));
        Fails(ErrorCode.NotFound, () => HpOf(mixed));
        Scene.ReadMany(mixed, Hp, values, found: found);
        Same([5, 0, 7], values);
        Same([true, false, true], found);
        Same([], HpOf());

        Scene.FindComponents(mixed, StatsId, components);
        Same([StatsOf(At(guards[2])).Handle, default, StatsOf(At(guards[1])).Handle], components);
        Equal(components[0], Scene.FindComponent(mixed[0], StatsId));
        True(Scene.FindComponent(mixed[1], StatsId).IsNull);
        Throws<ArgumentOutOfRangeException>(() => Scene.ReadMany(guards, Hp, new int[2]));
        Throws<ArgumentOutOfRangeException>(() => Scene.ReadMany(guards, Hp, values, found: new bool[2]));
        Throws<ArgumentOutOfRangeException>(() => Scene.WriteMany(guards, Hp, new int[4], count: 4));
        Throws<ArgumentOutOfRangeException>(() => Scene.FindComponents(guards, StatsId, components, count: -1));
    }

    public void AnIdThatMeansSomethingElseIsRefused()
    {
        Fails(ErrorCode.WrongType, () => Types.IdOf<Stats, float>("Hp"));
        Fails(ErrorCode.NotFound, () => Types.IdOf<Stats, int>("Mana"));
        Fails(ErrorCode.WrongType, () => Types.IdOf<NewBody>());
        SceneObject rock = Scene.Create("Rock");
        rock.Add(new Body { Mass = 2 });
        using var other = new TypeRegistry();
        other.Define<Body>();
        Fails(ErrorCode.WrongType, () => Scene.Read(rock, other.IdOf<Body>()));

        DataId<float> mass = Types.IdOf<Body, float>("Mass");
        DataId untyped = Types.IdOf("Body");
        using Query query = Scene.CreateQuery(Term.Read(BodyId));
        Types.Redefine<NewBody>();
        Fails(ErrorCode.WrongType, () => Scene.Read(rock, BodyId));
        Fails(ErrorCode.WrongType, () => Scene.Read(rock, mass));
        Fails(ErrorCode.WrongType, () => query.Open());
        Equal(2, Scene.Read(rock, Types.IdOf<NewBody>()).Mass);
        True(!Scene.FindComponent(rock, untyped).IsNull);
    }

    public void SpawnsStartWithTheirValues()
    {
        SceneObject squad = Scene.Create("Squad");
        var roots = new Handle[3];
        InitialValues values = new InitialValues().Set(Hp, 1).Set(Place, LocalTransform.At(new Vec3(4, 0, 0)));
        Scene.SpawnMany(Guard, 3, values.SetEach(Hp, [10, 20, 30, 40], count: 3), roots, squad);
        Same([10, 20, 30], HpOf(roots));
        True(roots.All(root => At(root).Translation.X == 4 && At(root).Parent == squad));
        Throws<ArgumentException>(() => Scene.SpawnMany(Guard, 4, values));
        Throws<ArgumentOutOfRangeException>(() => Scene.SpawnMany(Guard, 4, roots: roots));
        Equal(5, OnOtherThread(() => Scene.Spawn(Guard, values.Set(Hp, 5))).Get<Stats>().Hp);
        Fails(ErrorCode.NotFound, () => Scene.Spawn(Guard, values.Set(BodyId, default)));
        Same([80, 80, 80], HpOf(Scene.Spawn(Guard, values.Clear()), Scene.Spawn(Guard), Scene.Spawn(Guard, new())));
    }

    public void WhatIsDestroyedLeavesItsTransientFields()
    {
        Handle[] guards = SpawnGuards(4), objects = new Handle[2];
        var bodies = new Body[2];
        foreach (Handle guard in guards) At(guard).Add<Body>();
        Scene.WriteMany(guards, Types.IdOf<Body, long>("Native"), [11, 12, 13, 14]);
        Fails(ErrorCode.NotFound, () => Scene.TakeDestroyed(BodyId, bodies));
        Fails(ErrorCode.WrongType, () => Scene.TrackDestroyed(StatsId));
        Scene.TrackDestroyed(BodyId);
        Scene.DestroyMany(guards, count: 2);
        Fails(ErrorCode.BadHandle, () => Scene.DestroyMany(guards));
        Scene.DestroyMany([guards[2], guards[2]]);
        Same([guards[3]], Scene.GetRoots().Select(root => root.Handle));

        Throws<ArgumentException>(() => Scene.TakeDestroyed(BodyId, bodies, new Handle[1]));
        Equal(2, Scene.TakeDestroyed(BodyId, bodies, objects));
        Same([11L, 12L], bodies.Select(body => body.Native).OrderBy(native => native));
        Same([.. bodies.Select(body => guards[body.Native - 11])], objects);
        Equal((1, 13L), (Scene.TakeDestroyed(BodyId, bodies), bodies[0].Native));
        Scene.TrackDestroyed(BodyId, tracked: false);
        Fails(ErrorCode.NotFound, () => Scene.TakeDestroyed(BodyId, bodies));
    }

    public void DiscardTakesBackRuntimeWrites()
    {
        Handle[] guards = SpawnGuards(3);
        Scene.WriteMany(guards, Place, [LocalTransform.At(new Vec3(1, 0, 0))], count: 1, asPose: true);
        At(guards[0]).Discard(onlyPoses: true);
        Scene.Discard(onlyPoses: true);
        Equal(0, At(guards[0]).Translation.X);
        At(guards[1]).Discard();
        Same([0, 80, 2], HpOf(guards));
        Scene.Discard();
        Same([80, 80, 80], HpOf(guards));
    }

    public void ASnapshotSavesTheGameAsItWas()
    {
        Handle[] guard = [Scene.Instantiate(Guard)];
        Fails(ErrorCode.Refused, () => Scene.SnapshotGame());
        Scene.StartGame();
        Scene.Write(guard[0], Hp, 5);
        Scene.WriteMany(guard, Place, [LocalTransform.At(new Vec3(3, 0, 0))], asPose: true);
        using GameSnapshot whole = Scene.SnapshotGame(), still = Scene.SnapshotGame(withoutPoses: true);
        Scene.Write(guard[0], Hp, 6);
        OnOtherThread(() => whole.Save(InFolder("whole.save"), FileFormat.Binary));

        (int, float) Loaded(byte[] save)
        {
            Scene.LoadGameBytes(save);
            return (HpOf(guard)[0], At(guard[0]).Translation.X);
        }
        Equal((5, 3f), Loaded(File.ReadAllBytes(InFolder("whole.save"))));
        Equal((5, 0f), Loaded(still.SaveBytes()));
        whole.Dispose();
        Throws<ObjectDisposedException>(() => whole.SaveBytes());
    }
}
