import Hullproof.Algebra.Lists
import Hullproof.Algebra.Quadratic
import Hullproof.Meaning.Runs
/-! What may be known of one node's function, whatever its operation. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {g : Graph} {v : Nat}

/-- A field in which the statements about `g` are to hold. -/
class FieldFor (g : outParam Graph) (K : Type) extends OrderedField K where
  lawful : g.NeedsLaws → Lawful K

/-- The source of a curve, a staircase, a product or a difference. -/
def Node.encloses (node : Node) : Option Nat := match node.operation with
  | .curve source _ | .staircase source _ | .product source _ | .difference source _ => source
  | _ => none
/-- Such a node's values at a point are known only within bounds. -/
def Node.enclosed (node : Node) : Bool := node.encloses.isSome
def enclosedNode (v : Nat) : String := s!"node {v} is known only within bounds"
/-- No node up to `last` is enclosed. -/
abbrev Graph.Plain (g : Graph) (last : Nat) : Prop := ∀ v ≤ last, (g.nth v).enclosed = false

theorem Near.refl {a e : K} (h : 0 ≤ e) : Near a a e := by unfold Near; grind

theorem Graph.MayBe.near_of_sure {z : Nat → Nat → K} {v i t} (h : g.MayBe z v i t)
    (sure : (g.nth v).doubt = 0) : Near t (g.exact (g.nth v) z i) 0 := by
  rcases h with rfl | ⟨pos, _⟩
  · exact .refl (Std.le_refl _)
  · exact absurd (sure ▸ pos) (by decide)

theorem Graph.MayBe.near {z : Nat → Nat → K} {v i t} {m : Rat} (h : g.MayBe z v i t)
    (doubt : 0 ≤ (g.nth v).doubt) (pos : 0 ≤ m)
    (small : ∀ u < v, ∀ j < g.width u, Near (z u j) 0 ⟦m⟧) :
    Near t (g.exact (g.nth v) z i) ⟦(g.nth v).doubt * (1 + m)⟧ := by
  rcases h with rfl | ⟨_, near⟩
  · exact .refl (cast_nonneg K (mul_nonneg doubt (by grind)))
  · simpa using near _ (cast_nonneg K pos) small

/-- The largest of 0 and the first `n` values of `f`. -/
@[specialize] def largest (n : Nat) (f : Nat → Rat) : Rat := n.fold (fun i _ m => max m (f i)) 0
theorem largest_spec (n f) : 0 ≤ largest n f ∧ ∀ i < n, f i ≤ largest n f := by
  induction n with
  | zero => simp [largest]
  | succ n ih =>
    have : largest (n + 1) f = max (largest n f) (f n) := by simp [largest]
    grind

/-- A node other than the input. -/
abbrev Graph.Inner (g : Graph) (v : Nat) : Prop := v < g.size ∧ 0 < v

/-- Node `v` reads only earlier nodes, within their widths. -/
def Graph.Local (g : Graph) (v : Nat) : Prop :=
  ∀ (K : Type) [OrderedField K] (z z' : Nat → Nat → K), (∀ u < v, Same (g.width u) (z u) (z' u)) →
    Same (g.width v) (g.exact (g.nth v) z) (g.exact (g.nth v) z')
@[simp] theorem Graph.value_zero (g : Graph) (x : Nat → K) : g.value x 0 = x := by rw [value]; rfl
theorem Graph.Local.value (h : g.Local v) (pos : 0 < v) (x : Nat → K) :
    Same (g.width v) (g.value x v) (g.exact (g.nth v) (g.value x)) := by
  rw [Graph.value, if_neg (by omega)]
  exact h K _ _ fun u hu => by simp [hu, Same.rfl]

/-- The node turns a change of the earlier values by e into one of at most `gain` · e, and gives at
most `offset` where they are all 0. -/
structure Graph.Grows (g : Graph) (v : Nat) (gain offset : Rat) : Prop where
  one : 1 ≤ gain
  nonneg : 0 ≤ offset
  near : ∀ (K : Type) [OrderedField K] (z z' : Nat → Nat → K) (e : K), ∀ i < g.width v, 0 ≤ e →
    (∀ u < v, ∀ j < g.width u, Near (z u j) (z' u j) e) →
    Near (g.exact (g.nth v) z i) (g.exact (g.nth v) z' i) (⟦gain⟧ * e)
  atZero : ∀ (K : Type) [OrderedField K], ∀ i < g.width v,
    Near (g.exact (g.nth v) (fun _ _ => (0 : K)) i) 0 ⟦offset⟧

noncomputable def Graph.change (g : Graph) (x y : Nat → K) (v j : Nat) : K :=
  g.value x v j - g.value y v j
/-- Between any two inputs, node `v` has at most `factor` times the squared distance of node `u`. -/
def Graph.Stretches (g : Graph) (u v : Nat) (factor : Rat) : Prop :=
  ∀ (K : Type) [FieldFor g K] (x y : Nat → K),
    dist2 (g.width v) (g.value x v) (g.value y v) ≤
      ⟦factor⟧ * dist2 (g.width u) (g.value x u) (g.value y u)
theorem Graph.Stretches.trans {s u a b c} (h : g.Stretches s u a) (h' : g.Stretches u v b)
    (pos : 0 ≤ b) (le : b * a ≤ c) : g.Stretches s v c := fun K _ x y =>
  Std.le_trans (h' K x y) <| Std.le_trans (mul_le_mul (cast_nonneg K pos) (h K x y)) <| by
    rw [← Lean.Grind.Semiring.mul_assoc, ← ofRat_mul]
    exact mul_le_mul_right dist2_nonneg (cast_le K le)
/-- What the claims `stretch` and `norm` say. -/
abbrev Stretch (g : Graph) (v : Nat) := { bound : Rat // 0 ≤ bound ∧ g.Stretches 0 v (bound ^ 2) }
abbrev Norm (g : Graph) (height : Nat) (a : Operand) :=
  { bound : Rat // ∀ (K : Type) [FieldFor g K] (x : Nat → K), 0 ≤ bound ∧
    (∑ i < height, a.weights.apply (g.width a.source) x i ^ 2) ≤
      ⟦bound⟧ ^ 2 * dot (g.width a.source) x x }

end Hullproof
