internal class LayoutTests : Fixture
{
    private struct Gun() { public int Damage = 10; public float Range = 5; }

    [StoredName("Gun")] private struct SwappedGun() { public float Range = 5; public int Damage = 10; }

    [StoredName("Gun")] private struct Namesake { public int Price; public float Range; }

    [StoredName("Team")] private enum SwappedTeam : byte { Red = 2, Blue = 1 }

    private struct Turret { public Gun Gun; [Kind("list<Gun>")] public Value Spares; }

    private static void IsRefused(params Action[] calls)
    {
        foreach (Action call in calls) Contains("but the C# type is", Fails(ErrorCode.WrongType, call).Message);
    }

    public void AStructWithAnotherLayoutIsRefused()
    {
        Types.Define<Turret>();
        SceneComponent gun = Guard.Root.Add(new Gun { Damage = 3 }), turret = Guard.Root.Add(new Turret());
        Equal(3, First.Get<Gun>().Damage);
        IsRefused(() => gun.Get<Namesake>());
        using Template before = Guard.CreateTemplate();

        Types.Redefine<SwappedGun>();
        using Template after = Guard.CreateTemplate();
        using OwnedValue boxed = OwnedValue.FromStruct(Types, new SwappedGun());
        static TemplateColumn Guns(Template flat) => flat.Columns.Single(column => column.TypeName == "Gun");
        IsRefused(
            () => gun.Get<Gun>(), () => gun.Set(new Gun()), () => gun.SetRuntime(new Gun()), () => First.Add(new Gun()),
            () => Scene.OpenView<Gun>(), () => Types.Defaults<Gun>(), () => turret.Get<Turret>(),
            () => turret.GetField<Gun>("Gun"), () => turret.SetField("Gun", new Gun(), "Gun"),
            () => turret.GetArray<Gun>("Spares"), () => default(Value).ToArray<Gun>(Types),
            () => boxed.Value.ToStruct<Gun>(Types), () => OwnedValue.FromStruct(Types, new Gun()),
            () => OwnedValue.FromArray(Types, [new Gun()]),
            () => Guns(after).ToArray<Gun>(), () => Guns(before).ToArray<SwappedGun>());
        Equal((3, 3), (gun.Get<SwappedGun>().Damage, Guns(before).ToArray<Gun>()[0].Damage));

        Types.Redefine<SwappedTeam>();
        IsRefused(() => First.Get<Stats>());
    }

    public void AReinstancerRefusesAnotherLayout()
    {
        Types.Define<Gun>();
        using var change = new Reinstancer(Types);
        change.AddType("Gun");
        change.Collect();
        IsRefused(() => change.AddValues([new SwappedGun()]));
        int mine = change.AddValues([new Gun { Damage = 3 }]);
        change.Define<SwappedGun>();
        change.Run();
        IsRefused(() => change.GetValues<Gun>(mine));
        Equal(3, change.GetValues<SwappedGun>(mine)[0].Damage);
    }

    public void AnArrayIsReadOnlyAsItsOwnElements()
    {
        SceneComponent inventory = First.Add<Inventory>();
        inventory.SetJson("Items", "[4, 5]");
        Same([4, 5], inventory.GetArray<int>("Items"));
        Fails(ErrorCode.WrongType, () => inventory.GetArray<float>("Items"));
    }
}
