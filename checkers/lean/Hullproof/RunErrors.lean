import Hullproof.Algebra.Grid
import Hullproof.Meaning.Floats
import Hullproof.Nodes
/-! What is known of how far a float run can be from the exact values. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {g : Graph} {p : Precision}

/-- The least number of 80 bits that is at least `q`. -/
def shorten (q : Rat) : Rat := if q = 0 then 0 else up (powerAbove q / 2 ^ 80) q
theorem le_shorten (K : Type) [OrderedField K] (q) : (⟦q⟧ : K) ≤ ⟦shorten q⟧ := by
  unfold shorten; split
  · subst q; exact Std.le_refl _
  · exact le_up ..

theorem le_abs (q : Rat) : q ≤ q.abs := by rw [abs_def]; grind

/-- An input `x`, and the values `z` of a run from it that keeps to the model. -/
structure FloatRun (g : Graph) (p : Precision) where
  K : Type
  [field : OrderedField K]
  (x : Nat → K) (z : Nat → Nat → K)
  input : ∀ j < g.width 0, p.Rounds (x j) (z 0 j)
  nodes : ∀ v < g.size, 0 < v → ∀ i < g.width v, g.RoundsAt p z v i
attribute [instance] FloatRun.field
noncomputable def FloatRun.error (w : FloatRun g p) (v i : Nat) : w.K := w.z v i - g.value w.x v i

theorem FloatRun.exact (w : FloatRun g p) {v i} (inside : g.Inner v)
    (kind : (g.nth v).affine? = none) (hi : i < g.width v) : w.z v i = g.exact (g.nth v) w.z i := by
  simpa only [Graph.RoundsAt, kind] using w.nodes v inside.1 inside.2 i hi

/-- The runs from the input `x`, or if it is no `point`, from all inputs of at most its
magnitudes. -/
def FloatRun.From (w : FloatRun g p) (x : Vec) (point : Bool) : Prop :=
  ∀ j < g.width 0, Near (w.x j) 0 ⟦(x.nth j).abs⟧ ∧ (point → w.x j = x.val j)

/-- A unit's exact value or a bound on it, its error E, and the part L of that which arises at the
unit. -/
structure Value where (value error own : Rat)
deriving Inhabited
def Value.reach (u : Value) : Rat := u.value.abs + u.error

structure Value.Holds (u : Value) (w : FloatRun g p) (point : Bool) (v i : Nat) : Prop where
  size : Near (g.value w.x v i) 0 ⟦u.value.abs⟧
  error : Near (w.error v i) 0 ⟦u.error⟧
  exact : point → g.value w.x v i = ⟦u.value⟧
theorem Value.Holds.reach {u : Value} {w : FloatRun g p} {point v i} (h : u.Holds w point v i) :
    Near (w.z v i) 0 ⟦u.reach⟧ := by
  have := h.size; have := h.error
  simp only [Value.reach, ofRat_add, Near, FloatRun.error] at *; grind

/-- The units of a node, and what it hands on of a linear form in their errors. -/
structure Units where (values : Array Value) (handOn : Vec → Shares)
deriving Inhabited
/-- At a point, each error is within its own part of what it inherits from earlier nodes. -/
structure Units.Holds (U : Units) (w : FloatRun g p) (point : Bool) (v : Nat) : Prop where
  unit : ∀ i < g.width v, (U.values.nth i).Holds w point v i
  handed : point → ∃ inherited : Nat → w.K,
    (∀ c, (U.handOn c).value g w.error = dot (g.width v) c.val inherited) ∧
    ∀ i < g.width v, Near (w.error v i) (inherited i) ⟦(U.values.nth i).own⟧
  allowed : 0 < v → g.AllowsAt p w.z v
/-- For a node that is no sum, and hands nothing on. -/
theorem Units.Holds.of_own {values : Array Value} {w : FloatRun g p} {point v}
    (kind : 0 < v → (g.nth v).affine? = none)
    (h : ∀ i < g.width v, (values.nth i).Holds w point v i ∧
      (values.nth i).own = (values.nth i).error) : Units.Holds ⟨values, fun _ => []⟩ w point v :=
  ⟨fun i hi => (h i hi).1, fun _ => ⟨fun _ => 0, fun _ => dot_zero.symm, fun i hi =>
    (h i hi).2 ▸ (h i hi).1.error⟩, fun pos _ e => nomatch kind pos ▸ e⟩

abbrev KnownNode (g : Graph) (p : Precision) (x : Vec) (point : Bool) (v : Nat) :=
  { U : Units // ∀ w : FloatRun g p, w.From x point → U.Holds w point v }
/-- The nodes before `v`. -/
abbrev Known (g : Graph) (p : Precision) (x : Vec) (point : Bool) (v : Nat) :=
  { nodes : Array Units // nodes.size = v ∧
    ∀ w : FloatRun g p, w.From x point → ∀ u < v, (nodes.nth u).Holds w point u }
variable {x : Vec} {point : Bool} {v : Nat}

def Known.unit (known : Known g p x point v) (u i : Nat) : Value := (known.1.nth u).values.nth i
theorem Known.holds (known : Known g p x point v) (w : FloatRun g p) (h : w.From x point) :
    ∀ u < v, ∀ i < g.width u, (known.unit u i).Holds w point u i :=
  fun u hu => (known.2.2 w h u hu).unit
def Known.push (known : Known g p x point v) (next : KnownNode g p x point v) :
    Known g p x point (v + 1) :=
  ⟨known.1.push next.1, by simp [known.2.1], fun w start u hu => by
    rw [nth_push, known.2.1]; split
    · subst u; exact next.2 w start
    · exact known.2.2 w start u (by omega)⟩

end Hullproof
