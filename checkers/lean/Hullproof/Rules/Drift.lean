import Hullproof.Drift
import Hullproof.Rules.Precision
/-! `drift`, and what is known of the output at one input. -/
namespace Hullproof
open Json
variable {c : Subject}

def drift : Rule := fun {c} given claim => do
  claim.allow "kind size bound"
  c.needNetwork
  let (size, bound) := (← claim.field "size" number, ← claim.field "bound" number)
  let ⟨found, h⟩ ← (c.graph.gains given.ordered).drift given.ordered size
  let ⟨le⟩ ← need (found ≤ bound) "the drift is above its bound"
  return [⟨.drift size bound, fun K _ z run small v hv i hi =>
    let ⟨_, h⟩ := h; (h.2.2 K z (z 0) run .rfl small v (by omega) i hi).2.mono (cast_le K le)⟩]

/-- The output at `x` has each property that all vectors of the enclosure have. -/
abbrev Output (g : Graph) (x : Array Rat) (p : Option Precision) :=
  { e : Enclosure // ∀ (K : Type) [FieldFor g K] (P : (Nat → K) → Prop),
    (∀ y, e.Has (g.width (g.size - 1)) y → P y) → g.Gives x P p }

def Given.outputAt (given : Given c) (gains : Gains c.graph) (x : Array Rat) :
    (p : Option Precision) → (∀ q ∈ p, c.graph.Suits q) → Check (Output c.graph x p)
  | none, _ =>
    let g := c.graph
    if plain : g.Plain (g.size - 1) then do
      let ⟨drift, h⟩ ← gains.drift given.ordered (largest (g.width 0) fun j => (x.nth j).abs)
      let y := (g.run (.of x) (g.size - 1)).nth (g.size - 1)
      return ⟨⟨y, .table (g.width (g.size - 1)) fun _ => drift⟩,
        fun K _ P has z run same => has _ fun k hk => by
          obtain ⟨_, h⟩ := h
          rw [Vec.val_table _ hk, (Graph.run_spec given.ordered (y := vector x)
            (Vec.val_of (K := K) x ▸ Same.rfl) plain).2 _ (Nat.le_refl _) k hk]
          exact (h.2.2 K z (vector x) run same (fun j hj => (Near.abs _).mono
            (cast_le K ((largest_spec _ fun j => (x.nth j).abs).2 j hj))) _ (by omega) k hk).2⟩
    else do
      let ⟨e, h⟩ ← given.stages.enclose (g.size - 1) (.of x)
      return ⟨e, fun K _ P has z run same => has _ (h K z run (Vec.val_of (K := K) x ▸ same))⟩
  | some p, suits => do
    let _ ← c.needPlain
    require (c.graph.all (·.doubt = 0)) "one float run needs weights without a doubt"
    match printed : c.graph.inOrder p x with
    | some y => return ⟨.only (.of y), fun K _ P has =>
      ⟨suits p rfl, y, printed, has _ (Enclosure.has_only (Vec.val_of (K := K) y ▸ Same.rfl))⟩⟩
    | none => throw "the run overflows"

end Hullproof
