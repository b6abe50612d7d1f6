import Hullproof.Check
/-! Checks that run side by side. A task is a value like any other, so the proofs do not see it. -/
namespace Hullproof

/-- A proof of `P`, or a task that tests something from which it follows. -/
inductive Later (P : Prop) | now (h : P) | task {Q : Prop} (task : Task (Test Q)) (follows : Q → P)

namespace Later
variable {P Q : Prop}
def wait : Later P → Test P
  | now h => proved h
  | task own follows => own.get.map (⟨follows ·.down⟩)
def imp (later : Later P) (f : P → Q) : Later Q := match later with
  | now h => now (f h)
  | task own follows => task own (f ∘ follows)
/-- No thread waits for either. -/
def and : Later P → Later Q → Later (P ∧ Q)
  | now h, second => second.imp (⟨h, ·⟩)
  | first, now h => first.imp (⟨·, h⟩)
  | task first f, task second g => task (follows := id) <| first.bind fun
    | .ok ⟨h⟩ => second.map (·.map (⟨f h, g ·.down⟩))
    | .error reason => .pure (.error reason)
def spawn (start : Unit → Check (Later P)) : Later P :=
  task (follows := id) <| (Task.spawn start).bind fun
    | .ok (now h) => .pure (proved h)
    | .ok (task own follows) => own.map (·.map (⟨follows ·.down⟩))
    | .error reason => .pure (.error reason)
end Later

/-- As `collect`, with a task for each `chunk` entries if there are more. -/
@[inline] def collectInTasks {α : Type} [Inhabited α] (n chunk : Nat) {P : Nat → α → Prop}
    (make : ∀ i, i < n → Check { a // P i a }) :
    Check { a : Array α // a.size = n ∧ ∀ i < n, P i (a.nth i) } :=
  if n ≤ chunk then collect n make else
  let tasks := table ((n - 1) / chunk + 1) fun k => Task.spawn fun _ =>
    (Array.range' (k * chunk) (min chunk (n - k * chunk))).mapM fun i =>
      if h : i < n then (fun found => (⟨i, found⟩ : (i : Nat) × { a // P i a })) <$> make i h
      else throw "an entry is missing"
  collect n fun i _ => do
    let some task := tasks[i / chunk]? | throw "an entry is missing"
    let all : Array ((i : Nat) × { a // P i a }) ← task.get
    let some ⟨own, found⟩ := all[i % chunk]? | throw "an entry is missing"
    if same : own = i then return same ▸ found else throw "an entry is missing"

/-- As `mapM`, with a task for each item. -/
def mapInTasks {α β : Type} (items : Array α) (f : α → Check β) : Check (Array β) :=
  if items.size ≤ 1 then items.mapM f
  else (items.map fun item => Task.spawn fun _ => f item).mapM (·.get)

end Hullproof
