internal class ClassTests : ClassFixture
{
    public void InitialisersGiveTheDefaults()
    {
        foreach (Hero hero in new[] { Types.Defaults<Hero>(), Scene.Create("New").Add<Hero>().Get<Hero>() })
        {
            Equal(("Sir \"é\"", 1, Team.Blue), (hero.Title, hero.Level, hero.Team));
            Equal(("Rusty", 7), (hero.Main.Name, hero.Main.Damage));
            Equal(("Spare", 3), (hero.Spares[0].Name, hero.Spares[0].Damage));
            Same(["a", "b", "c"], hero.Tags);
            Same([0.1f, float.PositiveInfinity], hero.Weights);
            True(hero is { Bounty: null, Nickname: null, OffHand: null, Notes: null, Target: null, Drop: null });
        }
        Equal(LayerKind.Default, Scene.GetProvenance(HeroPart, AttributeKind.Field, "").Layer);
    }

    public void EveryMemberSurvivesAFile()
    {
        SceneObject gun = First.GetChildren()[0];
        First.Set(new Hero
        {
            Title = "Dame", Level = 9, Tags = [], Weights = [2], Spares = [new(), new() { Damage = 5 }], Bounty = 40,
            OffHand = new() { Name = "Dirk" }, Target = gun, Friends = [First, gun], Health = StatsOf(First),
            Drop = Guard,
        });
        using var loaded = Collection.LoadBytes(Cache, Scene.SaveBytes());
        Hero hero = loaded.GetRoots()[0].Get<Hero>();
        Equal(("Dame", 9, 0, 2f, 40), (hero.Title, hero.Level, hero.Tags.Count, hero.Weights.Single(), hero.Bounty));
        Same([3, 5], hero.Spares.Select(sword => sword.Damage));
        Equal(("Dirk", "Gun", 80), (hero.OffHand!.Name, hero.Target!.Value.Name, hero.Health!.Value.Get<Stats>().Hp));
        Same(["Guard", "Gun"], Names(hero.Friends));
        True(hero.Drop == Guard && hero.Target.Value.Collection == loaded);
    }

    public void AnEditedElementKeepsItsIdentityWhileOthersComeAndGo()
    {
        Edit(Guard.Root, hero => hero.Spares = [new() { Name = "A" }, new() { Name = "B" }, new() { Name = "C" }]);
        Edit(First, hero => hero.Spares[1].Damage = 99);
        Edit(Guard.Root, hero =>
        {
            hero.Spares.ForEach(sword => sword.Damage = 2);
            hero.Spares.Insert(0, new() { Name = "N", Damage = 1 });
        });
        string Spares() => string.Join(" ", First.Get<Hero>().Spares.Select(sword => sword.Name + sword.Damage));
        Equal("N1 A2 B99 C2", Spares());

        Edit(Guard.Root, hero =>
        {
            hero.Spares.RemoveAt(1);
            hero.Spares[1].Damage = 5;
            hero.Spares.Add(new() { Name = "Z", Damage = 5 });
        });
        Equal("N1 B99 C2 Z5", Spares());
    }

    private class Life
    {
        private int hp = 1, most = 1, cap = 1;
        public int Hp { get => hp; set => hp = Math.Min(value, most); }
        public int Most { get => most; set => most = Math.Min(value, cap); }
        public int Cap { get => cap; set => cap = value; }
    }

    public void ASetterMayClampToALaterProperty()
    {
        Types.Define<Life>();
        First.Add(new Life { Cap = 900, Most = 500, Hp = 400 });
        Life life = First.Get<Life>();
        Equal((400, 500, 900), (life.Hp, life.Most, life.Cap));
    }

    public void AnUnchangedObjectRecordsNothing()
    {
        Edit(Guard.Root, hero => (hero.Friends, hero.Bounty, hero.Drop) = ([Guard.Root], 5, Guard));
        int steps = Cache.History.UndoCount;
        First.Set(First.Get<Hero>());
        Same([], Overrides());
        Equal(steps, Cache.History.UndoCount);
    }

    public void OnlyTheChangedFieldIsRecorded()
    {
        Edit(First, hero => hero.Main.Damage = 8);
        Same(["Main.Damage"], Overrides());
        Edit(First, hero => hero.Bounty = 0);
        Same(["Bounty", "Main.Damage"], Overrides());
        Edit(Guard.Root, hero => (hero.Main.Name, hero.Main.Damage) = ("Shiny", 1));
        Equal(("Shiny", 8), (First.Get<Hero>().Main.Name, First.Get<Hero>().Main.Damage));
    }

    public void ListElementsKeepTheirIdentity()
    {
        Edit(First, hero => hero.Tags[1] = "B");
        Same(["Tags#"], Overrides());
        Edit(First, hero => hero.Tags.Add("d"));
        Same(["Tags#", "Tags#:added"], Overrides());
        Edit(Guard.Root, hero => hero.Tags.Insert(0, "first"));
        Edit(Guard.Root, hero => hero.Tags[3] = "C");
        Same(["first", "a", "B", "C", "d"], First.Get<Hero>().Tags);
    }

    public void EqualElementsKeepTheirIdentity()
    {
        Edit(First, hero => hero.Ammo[0] = 5);
        Same(["Ammo#"], Overrides());
        Edit(Guard.Root, hero => hero.Ammo[1] = 6);
        Same([5, 6, 0], First.Get<Hero>().Ammo);
        Edit(First, hero => hero.Tags[0] = "c");
        Same(["Ammo#", "Tags#"], Overrides());
        Equal(3, Cache.History.UndoCount);
    }

    public void AWholeWriteIsOneStep()
    {
        Edit(First, hero => (hero.Title, hero.Level, hero.Tags) = ("Dame", 2, ["z"]));
        Equal(1, Cache.History.UndoCount);
        Cache.History.Undo();
        Same([], Overrides());
        Same(["a", "b", "c"], First.Get<Hero>().Tags);
    }

    public void AFailedWriteChangesNothing()
    {
        using var other = new Collection(Cache);
        SceneObject stranger = other.Create("Stranger");
        int steps = Cache.History.UndoCount;
        Contains("Team", Fails(ErrorCode.WrongType, () => First.Set(new Hero { Level = 2, Team = (Team)9 })).Message);
        var estranged = new Hero { Level = 2, Friends = [stranger] };
        Contains("Friends", Fails(ErrorCode.BadHandle, () => First.Set(estranged)).Message);
        Contains("Hero.Tags[1]", Throws<ArgumentException>(() => First.Set(new Hero { Tags = ["", "\0"] })).Message);
        Fails(ErrorCode.BadHandle, () => First.Add(new Hero { Target = stranger }));
        Same([], Overrides());
        Equal((1, 1, steps), (First.Get<Hero>().Level, First.GetComponents<Hero>().Length, Cache.History.UndoCount));
    }

    public void NullIsKeptWhereItIsDeclared()
    {
        First.Set(new Hero { Bounty = 0, Nickname = "", OffHand = new(), Notes = [null, ""] });
        Hero hero = First.Get<Hero>();
        Equal((0, "", "Rusty"), (hero.Bounty, hero.Nickname, hero.OffHand!.Name));
        Same([null, ""], hero.Notes!);
        First.Set(new Hero { Notes = [] });
        True(First.Get<Hero>() is { Bounty: null, Nickname: null, OffHand: null, Notes.Count: 0 });
        HeroPart.SetJson("Bounty", "[1, 2]");
        Contains("Hero.Bounty holds 2", Fails(ErrorCode.WrongType, () => First.Get<Hero>()).Message);
        First.Set(new Hero { Bounty = 3 });
        Equal(3, First.Get<Hero>().Bounty);
    }

    public void NullIsRefusedElsewhere()
    {
        void IsRefused(string path, Hero hero) =>
            Contains($"Hero.{path} is null", Throws<ArgumentException>(() => First.Set(hero)).Message);
        IsRefused("Title", new Hero { Title = null! });
        IsRefused("Tags", new Hero { Tags = null! });
        IsRefused("Main", new Hero { Main = null! });
        IsRefused("Spares[1].Name", new Hero { Spares = [new(), new() { Name = null! }] });
        Throws<ArgumentNullException>(() => First.Set<Hero>(null!));
    }

    public void AnAbsentTargetReadsAsNullAndComesBack()
    {
        Edit(Guard.Root, hero =>
        {
            SceneObject gun = Guard.Root.GetChildren()[0];
            (hero.Target, hero.Friends) = (gun, [gun, gun, Guard.Root]);
        });
        Guid gunId = First.GetChildren()[0].Id;
        First.GetChildren()[0].Destroy();
        True(First.Get<Hero>().Target == null && First.Get<Hero>().Friends[0] == default);
        Edit(First, hero => hero.Level = 2);
        Same(["Level"], Overrides());
        Edit(First, hero => hero.Friends[1] = First);
        Scene.RevertOverride(gunId, AttributeKind.Removed);
        Same(["Gun", "Guard", "Guard"], Names(First.Get<Hero>().Friends));
        Equal("Gun", First.Get<Hero>().Target!.Value.Name);
    }

    public void AMissingPrefabReadsAsNullAndStays()
    {
        var missing = Guid.NewGuid();
        HeroPart.SetField<Uuid>("Drop", missing, "prefab");
        True(First.Get<Hero>().Drop is null);
        Edit(First, hero => hero.Level = 2);
        Equal(missing, HeroPart.GetField<Uuid>("Drop", "prefab").ToGuid());
    }

    public void AReferenceToTheWrongKindOfThingIsRefused()
    {
        HeroPart.SetField("Target", HeroPart.Handle);
        Contains("Hero.Target names a SceneComponent", Fails(ErrorCode.WrongType, () => First.Get<Hero>()).Message);
    }

    public void AnIdReachesANumberOfAClass() => Equal(7, Scene.Read(First, Types.IdOf<int>("Hero", "Main.Damage")));

    public void ARuntimeWriteRecordsNothing()
    {
        HeroPart.SetRuntime(new Hero { Title = "Ghost", Ammo = [1, 1] });
        Same([], Overrides());
        Equal("Ghost", First.Get<Hero>().Title);
        Edit(First, hero => hero.Ammo[0] = 2);
        Same([2, 1], First.Get<Hero>().Ammo);
    }

    public void ReadsAreWholeWhileAnotherThreadWrites()
    {
        Cache.History.SetLimit(0);
        SceneComponent part = HeroPart;
        part.Set(new Hero { Title = "0", Tags = ["0"] });
        var writer = Task.Run(() =>
        {
            for (int round = 1; round <= 1000; round++) part.Set(new Hero { Title = $"{round}", Tags = [$"{round}"] });
        });
        while (!writer.IsCompleted)
        {
            Hero hero = part.Get<Hero>();
            Equal(hero.Title, hero.Tags.Single());
        }
        writer.Wait();
        Equal("1000", part.Get<Hero>().Title);
    }
}
