internal unsafe class ClassMemberTests : ClassFixture
{
    private class Creature
    {
        public int Legs { get; private set; } = 4;
        public virtual string Cry { get; set; } = "...";

        public void Limp() => Legs--;
    }

    private class Wolf : Creature
    {
        [StoredName("secret")] private int hidden = 1;
        private int fangs = 2;

        public override string Cry { get; set; } = "Howl";
        public List<Guid> Pack { get; } = [];
        public int Fangs { get => fangs; set => fangs = value; }
        public int Twice => 2 * hidden;
        [StoredName("hp"), DefaultJson("50")] public int Health { get; init; }
        [Transient] public long Body { get; set; }
        [Transient] public Dictionary<int, int> Memory = new() { [1] = 2 };
        [NonSerialized] public int Scratch = 6;
        [Kind("array<i32>")] public List<int> Whole = [];

        public void Hide(int secret) => hidden = secret;
    }

    private struct Bits()
    {
        public bool On = true;
        public char Letter = 'é';
        public fixed short Pair[2];
        [Transient] public nint Pointer = 0;
    }

    private struct Slot { public string Item; public int? Count; }

    private class Chest
    {
        public Slot Best = new() { Item = "Gem", Count = 2 };
        public List<Slot> Slots = [];
        public Bits Bits = new() { Letter = 'x' };
        public Stats Keeper = new() { Hp = 5 };
        public LocalTransform Lid = LocalTransform.At(new Vec3(1, 2, 3));
        public List<Mat4> Poses = [Mat4.Identity];
        public int[][] Grid = [[1], [2, 3]];
        public Guid Id = Guid.NewGuid();
    }

    private record Quest(string Name = "Fetch", int Reward = 10)
    {
        public List<Quest> Steps { get; init; } = [];
        public Quest? Next { get; set; }
    }

#nullable disable
    private class Oblivious { public string Name; public List<int> Items; public Sword Sword; }
#nullable restore

    [StoredName("Sword"), TypeVersion(2)]
    private class NewSword
    {
        [FormerName("Damage")] public double Power { get; set; } = 1;
        public string Name = "New";
    }

    private class HoldsMap { public Dictionary<string, int> Scores = []; }
    private class HoldsObject { public object? Anything { get; set; } }
    private class HoldsInterface { public List<IDisposable> Things = []; }
    private struct Raw { public void* Address; }
    private class HoldsPointer { public Raw Raw; }
    private class HoldsDate { public DateTime When; }
    private class HoldsMoney { public decimal Price = 1; }
    private class HoldsGrid { public int[,] Cells = new int[1, 1]; }
    private class HoldsItself { public HoldsItself Again = null!; }
    private class WrongKind { [Kind("i32")] public string Name = ""; }
    private struct UnmanagedNullable { public int? Count; }
    private class Blade : Sword { public int Edge; }

    private string FieldsOf(string type) =>
        string.Join(", ", Types.Find(type)!.Fields.Select(it => $"{it.Name} {it.Kind}"));

    public void PublicMembersAndAttributesDecideWhatIsStored()
    {
        Types.Define<Wolf>();
        Equal("Legs i32, secret i32, Cry string, Pack list<uuid>, hp i32, Body i64, Whole array<i32>, Fangs i32",
            FieldsOf("Wolf"));
        Equal((50, "Howl"), (Types.Defaults<Wolf>().Health, Types.Defaults<Wolf>().Cry));

        var id = Guid.NewGuid();
        var given = new Wolf { Fangs = 9, Health = 3, Body = 77, Scratch = 0, Memory = [], Pack = { id } };
        given.Limp();
        given.Hide(21);
        SceneComponent part = First.Add<Creature>(given);
        Wolf wolf = part.Get<Wolf>();
        Equal((3, 42, 9, 3, 77L, id), (wolf.Legs, wolf.Twice, wolf.Fangs, wolf.Health, wolf.Body, wolf.Pack.Single()));
        Equal((6, 2, $"\"{id}\""), (wolf.Scratch, wolf.Memory[1], part.GetJson("Pack[0]")));
        using var loaded = Collection.LoadBytes(Cache, Scene.SaveBytes());
        Equal(0, loaded.GetRoots()[0].Get<Wolf>().Body);
    }

    public void StructsNestInClasses()
    {
        Types.Define<Chest>();
        Types.Define<Chest>();
        Chest chest = First.Add<Chest>().Get<Chest>();
        Equal(("Gem", 2, true, 'x'), (chest.Best.Item, chest.Best.Count, chest.Bits.On, chest.Bits.Letter));
        Equal((5, "nobody", 3f), (chest.Keeper.Hp, chest.Keeper.Title.ToText(), chest.Lid.Translation.Z));
        Equal((Mat4.Identity, 3), (chest.Poses.Single(), chest.Grid[1][1]));

        chest.Slots.Add(new Slot { Item = "Key" });
        chest.Bits.Pair[1] = -4;
        chest.Bits.Pointer = 64;
        First.Set(chest);
        Chest again = First.Get<Chest>();
        Equal(("Key", (int?)null), (again.Slots[0].Item, again.Slots[0].Count));
        Equal((-4, 64L), ((int)again.Bits.Pair[1], (long)again.Bits.Pointer));
        Equal("Map", First.Add(new Slot { Item = "Map" }).Get<Slot>().Item);
    }

    public void ARecordMayHoldItsOwnType()
    {
        Types.Define<Quest>();
        Equal(("Fetch", 10), (Types.Defaults<Quest>().Name, Types.Defaults<Quest>().Reward));
        First.Add(new Quest("Main") { Steps = [new("Step") { Next = new("Last", 99) }] });
        Quest quest = First.Get<Quest>();
        Equal(("Main", 99), (quest.Name, quest.Steps[0].Next!.Reward));
        quest.Next = quest;
        Contains("is in a cycle", Throws<ArgumentException>(() => First.Set(quest)).Message);
    }

    public void AMemberWithNoInitialiserStartsEmpty()
    {
        Types.Define<Oblivious>();
        Equal("Name string, Items list<i32>, Sword Sword", FieldsOf("Oblivious"));
        Oblivious made = First.Add<Oblivious>().Get<Oblivious>();
        Equal(("", 0, "Rusty"), (made.Name, made.Items.Count, made.Sword.Name));
        Contains("Oblivious.Name is null", Throws<ArgumentException>(() => First.Add(new Oblivious())).Message);
    }

    public void ARenamedPropertyKeepsItsValuesAndTheOldClassIsRefused()
    {
        First.Add(new Sword { Damage = 12 });
        Equal(7, First.Get<Hero>().Main.Damage);
        Types.Redefine<NewSword>();
        Equal((12.0, "New"), (First.Get<NewSword>().Power, First.Get<NewSword>().Name));
        Contains("but the C# type is", Fails(ErrorCode.WrongType, () => First.Get<Hero>()).Message);
    }

    public void AnOldClassInsideAListIsRefused()
    {
        Types.Define<Rack>();
        Equal("Rusty", First.Add(new Rack { Swords = [new()] }).Get<Rack>().Swords[0].Name);
        Types.Redefine<NewSword>();
        Contains("but the C# type is", Fails(ErrorCode.WrongType, () => First.Get<Rack>()).Message);
    }

    private class Rack { public List<Sword> Swords = []; }

    public void WhatCannotBeStoredIsRefusedByName()
    {
        (Type Type, string Message)[] cases =
        [
            (typeof(HoldsMap), "HoldsMap.Scores: System.Collections.Generic.Dictionary"),
            (typeof(HoldsObject), "HoldsObject.Anything: System.Object cannot be stored"),
            (typeof(HoldsInterface), "HoldsInterface.Things: System.IDisposable is abstract or an interface"),
            (typeof(HoldsDate), "HoldsDate.When: System.DateTime cannot be stored. Keep it as a number"),
            (typeof(HoldsMoney), "HoldsMoney.Price: System.Decimal cannot be stored"),
            (typeof(HoldsPointer), "HoldsPointer.Raw: ClassMemberTests+Raw is or holds a pointer"),
            (typeof(HoldsGrid), "HoldsGrid.Cells: "),
            (typeof(HoldsItself), "HoldsItself.Again: HoldsItself would hold itself"),
            (typeof(WrongKind), "WrongKind.Name: Its type is stored as string, not as i32"),
            (typeof(UnmanagedNullable), "UnmanagedNullable.Count: An unmanaged struct cannot store a nullable"),
            (typeof(string), "System.String cannot be stored"),
        ];
        foreach (var (type, message) in cases)
        {
            Contains(message, Throws<ArgumentException>(() => Types.Define(type)).Message);
            True(Types.Find(type.Name) == null);
        }
        Contains("Hero.Main is a ClassMemberTests+Blade",
            Throws<ArgumentException>(() => First.Set(new Hero { Main = new Blade() })).Message);
    }

    public void TypesThatAreKnownOnlyAtRunTimeWork()
    {
        foreach (object value in new object[] { new Bits { Letter = 'q' }, new Quest("Dig") })
        {
            Types.Define(value.GetType());
            First.Add(value);
        }
        Equal(('q', "Dig"), (First.Get<Bits>().Letter, First.Get<Quest>().Name));
        Equal('q', ((Bits)First.GetComponent("Bits")!.Value.Get(typeof(Bits))).Letter);
        Types.Redefine(typeof(NewSword));
        Equal(2, Types.Find("Sword")!.Version);
    }
}
