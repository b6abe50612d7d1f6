import Hullproof.Operations.Laws
/-! Node 0, whose values are given. The rules start or end with it, and no other node may be one. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {g : Graph}

def Input.kind (g : Graph) (v : Nat) : Kind g v where
  step z := z.nth 0
  follows := none
  places hasShape := if hasShape then g.width v else 0
  Fits := False
  test _ := inferInstance
  laws _ := False.elim

def Input.errors {p : Precision} {x : Vec} {point : Bool} : Check (KnownNode g p x point 0) := do
  let ⟨small⟩ ← need (∀ i < g.width 0, (x.nth i).abs < p.huge) "an input may overflow"
  let unit i : Value := let error := shorten (p.once (x.nth i).abs); ⟨x.nth i, error, error⟩
  return ⟨⟨table (g.width 0) unit, fun _ => []⟩, fun w h => .of_own nofun fun i hi => by
    rw [nth_table _ hi]
    refine ⟨⟨by simpa [unit] using (h i hi).1, ?_, fun yes => by
      simpa [unit] using (h i hi).2 yes⟩, rfl⟩
    have := (w.input i hi _ (small i hi) (h i hi).1).mono (le_shorten ..)
    simp only [FloatRun.error, Graph.value_zero, Near, unit] at *; clear h small; grind⟩

variable {p : Option Precision} {S Region : Run g p → Prop}

/-- The least of d · x on a region that is more than its box. -/
abbrev Shape (S : Run g p → Prop) :=
  (d : Vec) → Check { least : Rat // ∀ w, S w → ⟦least⟧ ≤ dot (g.width 0) d.val (w.z 0) }

/-- A lower bound, and the coefficients that were bounded on the input's `box`. -/
structure Bound where (least : Rat) (remainder : Vec) (box : Range)
/-- The value exceeds the bound by at least as much as the remainder exceeds its own least. -/
def Bound.Holds (bound : Bound) (n : Nat) (x : Nat → K) (value : K) : Prop :=
  bound.box.Holds n x ∧
    ⟦bound.least⟧ + (dot n bound.remainder.val x - ⟦bound.box.least n bound.remainder⟧) ≤ value
theorem Bound.Holds.le {bound : Bound} {n x} {value : K} (h : bound.Holds n x value) :
    ⟦bound.least⟧ ≤ value := by
  have := h.1.least bound.remainder; have := h.2; grind
def Bound.add (bound : Bound) (gain : Rat) : Bound := { bound with least := gain + bound.least }
theorem Bound.Holds.add {bound : Bound} {n x gain} {value more : K} (h : bound.Holds n x value)
    (le : ⟦gain⟧ + value ≤ more) : (bound.add gain).Holds n x more :=
  ⟨h.1, by have := h.2; simp only [Bound.add, ofRat_add]; grind⟩

/-- The `shape` bounds what is `passed` of `c`, and the box bounds the rest. -/
def Input.pull (b : Branch S) (step : Rat) (shape : Option (Shape Region))
    (within : ∀ w, S w → Region w) (passed : Vec → Vec) (c : Vec) :
    Check { bound : Bound //
      ∀ w, S w → bound.Holds (g.width 0) (w.z 0) (dot (g.width 0) c.val (w.z 0)) } := do
  let ⟨box, holds⟩ ← b.range 0
  let n := g.width 0
  let onBox (c : Vec) :
      { bound : Bound // ∀ w, S w → bound.Holds n (w.z 0) (dot n c.val (w.z 0)) } :=
    ⟨⟨down step (box.least n c), c, box⟩, fun w hw => ⟨holds w hw, by
      have := down_le w.K step (box.least n c); clear holds; grind⟩⟩
  let some shape := shape | return onBox c
  let d := passed c
  let ⟨least, onShape⟩ ← shape d
  let ⟨rest, difference⟩ : { rest : Vec // ∀ j < n, rest.nth j = c.nth j - d.nth j } :=
    if same : c.scale = d.scale then
        ⟨⟨table n fun j => c.integers.nth j - d.integers.nth j, c.scale⟩, fun j hj => by
      simp only [Vec.nth, nth_table _ hj, same, Rat.intCast_sub, Rat.sub_eq_add_neg, Rat.mul_add,
        Rat.mul_neg]⟩
    else ⟨.table n fun j => c.nth j - d.nth j, fun j hj => by simp [Vec.table, hj]⟩
  let ⟨bound, h⟩ := onBox rest
  return ⟨bound.add (down step least), fun w hw => (h w hw).add <| by
    have := onShape w (within w hw); have := down_le w.K step least
    rw [dot_comm (x := rest.val), dot_congr .rfl (y' := fun j => c.val j - d.val j) fun j hj => by
      rw [Vec.val, difference j hj, ofRat_sub]; rfl, dot_sub, dot_comm (y := c.val),
        dot_comm (y := d.val)]
    clear_value d onBox; clear h onShape holds difference; simp only [n]; grind⟩

end Hullproof
