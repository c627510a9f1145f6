/-- Spawns as Lake does. The paths are long so that an emulator's lookup of one is caught midway. -/
def main : IO Unit := do
  let done ← IO.mkRef false
  let detour := String.join (List.replicate 500 "/usr/..")
  let readers ← (List.range 8).mapM fun reader => IO.asTask (prio := .dedicated) do
    let mut n := 0
    while !(← done.get) do
      n := n + 1
      discard (IO.FS.Handle.mk s!"{detour}/absent/{reader}/{n}" .read).toBaseIO
  for _ in [:40] do
    discard (← IO.Process.spawn { cmd := "true", stdin := .null }).wait
  done.set true
  readers.forM (discard <| IO.wait ·)
  IO.println "spawned"
