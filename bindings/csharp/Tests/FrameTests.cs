#if NET
internal class FrameTests : FrameFixture
{
    public void AWholeFrameAllocatesNothing()
    {
        const int Wave = 50;
        Handle[] guards = SpawnGuards(5000), wave = new Handle[Wave], found = new Handle[Wave];
        var (hps, present, bodies) = (new int[Wave], new bool[Wave], new Body[4]);
        using Query query = Scene.CreateQuery(
            Term.Write(Hp), Term.Read(World), Term.Read(BodyId, optional: true), Term.Without(FrozenId));
        using var commands = new Commands(Scene);
        var values = new InitialValues();
        Scene.TrackDestroyed(BodyId);
        long seen = 0, freed = 0;
        void Frame()
        {
            Scene.SpawnMany(Guard, Wave, values.Clear().SetEach(Hp, hps).Set(Place, LocalTransform.Identity), wave);
            foreach (QueryRun run in query)
            {
                Column<int> hp = run.Write(Hp);
                ReadOnlyColumn<WorldTransform> world = run.Read(World);
                for (int row = 0; row < run.Count; row++) hp[row] += (int)world[row].Matrix.W.W;
            }
            Handle shot;
            using (QueryRuns runs = query.Open())
            {
                for (int index = 0; index < runs.Count; index++)
                    if (!runs[index].Has(BodyId)) seen += runs[index].Objects.Count;
                Scene.Write(guards[0], StatsId, Scene.Read(guards[1], StatsId));
                Scene.TryRead(guards[0], BodyId, out _);
                Scene.ReadMany(wave, Hp, hps, found: present);
                Scene.WriteMany(wave, Hp, hps);
                shot = commands.Spawn(Guard, values.Set(Hp, 1));
                commands.Add(shot, BodyId, new Body { Native = 21 });
                commands.Add(shot, FrozenId);
                commands.Remove(shot, FrozenId);
                commands.SetEnabled(shot, false);
            }
            commands.Apply();
            At(shot).SetEnabled(!At(shot).IsEnabled);
            Scene.FindComponents(wave, StatsId, found);
            Scene.DestroyMany(wave);
            commands.Destroy(Scene.FindComponent(shot, BodyId));
            commands.Destroy(shot);
            commands.Destroy(Scene.Spawn(Guard, values));
            commands.Apply();
            freed += Scene.TakeDestroyed(BodyId, bodies, found) * bodies[0].Native;
        }

        Frame(); // The first fills caches.
        long before = GC.GetAllocatedBytesForCurrentThread();
        Frame();
        Equal(0, GC.GetAllocatedBytesForCurrentThread() - before);
        Equal((2 * (5000L + Wave), 42L, 2, 5000), (seen, freed, hps[0], Scene.GetRoots().Length));
        Same([3, 3, 5001], HpOf(guards[0], guards[1], guards[4999]));
    }
}
#endif
