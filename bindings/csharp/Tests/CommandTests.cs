internal class CommandTests : FrameFixture
{
    public void CommandsWaitForApply()
    {
        Handle[] guards = SpawnGuards(3);
        using var commands = new Commands(Scene);
        using Query query = Scene.CreateQuery(Term.Read(Hp));
        Handle leader, follower, body, frozen;
        using (query.Open())
        {
            InitialValues values = new InitialValues().Set(Hp, 7);
            leader = commands.Spawn(Guard, values);
            follower = commands.Spawn(Guard, values.Set(Hp, 8), parent: leader);
            body = commands.Add(follower, BodyId, new Body { Mass = 3 });
            frozen = commands.Add(leader, FrozenId);
            commands.Destroy(guards[0]);
            commands.Remove(guards[1], StatsId);
            commands.SetEnabled(guards[2], false);
            Fails(ErrorCode.Busy, commands.Apply);
        }
        Equal((HandleKind.Dead, HandleKind.Object), (Scene.KindOf(leader), Scene.KindOf(guards[0])));
        commands.Apply();
        Same([7, 8], HpOf(leader, follower));
        Equal((At(leader), 3f), (At(follower).Parent!.Value, Scene.Read(body, BodyId).Mass));
        Equal((frozen, HandleKind.Dead), (Scene.FindComponent(leader, FrozenId), Scene.KindOf(guards[0])));
        True(Scene.FindComponent(guards[1], StatsId).IsNull && !At(guards[2]).IsEnabled);
    }

    public void ClearedCommandsNeverHappen()
    {
        using var commands = new Commands(Scene);
        Handle promised = commands.Spawn(Guard);
        commands.Clear();
        commands.Apply();
        Equal((HandleKind.Dead, 0), (Scene.KindOf(promised), Scene.GetRoots().Length));
        commands.Dispose();
        Throws<ObjectDisposedException>(commands.Apply);
        Fails(ErrorCode.WrongType, () => new Commands(Guard.Collection));
    }
}
