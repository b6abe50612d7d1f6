import Hullproof.Algebra.Hull
import Hullproof.Chain
import Hullproof.Enclosures
import Hullproof.Meaning
/-! False statements do not hold. These guard against a meaning that says too little, as it would if
a hull or a set of runs were empty by mistake. Most are about the points −1 and 1 on a line, and the
network x ↦ (−2x, 2x). -/
namespace Hullproof.Guards
variable {K : Type} [OrderedField K]

/-- The labels of the two points are given. -/
def line (labels : Array Nat) : Subject :=
  ⟨1, #["a", "b"], labels, ⟨#[[(0, -1)], [(0, 1)]], 1⟩,
    #[⟨2, ⟨#[[(0, -2)], [(0, 2)]], 1⟩, #[], .linear, 0⟩], #[]⟩
abbrev right := line #[0, 1]
abbrev swapped := line #[1, 0]

@[local simp] theorem width (l) : (line l).width 0 = 1 ∧ (line l).width 1 = 2 ∧
    (line l).deepest = 1 ∧ (line l).outputs = 2 ∧
    (line l).graph.size = 2 ∧ (line l).graph.width 0 = 1 ∧ (line l).graph.width 1 = 2 :=
  ⟨rfl, rfl, rfl, rfl, by simp [line, Subject.graph, Graph.addLayer],
    by simp [line, Subject.graph, Graph.addLayer, Graph.width, nth_eq]⟩
@[local simp] theorem point (l) :
    (line l).points.row (K := K) 0 0 = -1 ∧ (line l).points.row (K := K) 1 0 = 1 := by
  simp [Matrix.row, Matrix.entry, line, nth_eq]
@[local simp] theorem output (l) (x : Nat → K) : (line l).map 0 1 x 0 = -2 * x 0 ∧
    (line l).map 0 1 x 1 = 2 * x 0 := by
  simp [Subject.map, Subject.across, Subject.width, line, nth_eq, Layer.apply, Layer.sums,
    Matrix.apply_terms]; grind
theorem ordered (l) : (line l).graph.Ordered := show right.graph.Ordered by decide +kernel
@[local simp] theorem value (l) (x : Nat → K) : (line l).graph.value x 1 0 = -2 * x 0 ∧
    (line l).graph.value x 1 1 = 2 * x 0 := by
  have same := ((line l).output_eq (ordered l) (.inr rfl) x).2.2
  simp only [width, Subject.output] at same; simp [same 0, same 1]
theorem hull (i : Nat) (hi : i < 2) : right.Hull (K := K) 0 (.rows [i]) (right.image 0 i) :=
  .point ⟨hi, by simp⟩
attribute [local simp] Subject.image Subject.output sum_succ dot dist2 vector nth_eq

theorem wrong_side : ¬ (Statement.separation 0 (.rows [0]) (.rows [1]) #[1] 0).Holds K right :=
    fun h => by
  have := (h _).1 (hull 0 (by omega)); simp at this; grind
theorem no_overlap : ¬ (Statement.overlap 0 (.rows [0]) (.rows [1])).Holds K right :=
    fun ⟨x, first, second⟩ => by
  have := first.between (j := 0) (low := -1) (high := -1) (by simp)
    (by simp +contextual [Subject.Has])
  have := second.between (j := 0) (low := 1) (high := 1) (by simp)
    (by simp +contextual [Subject.Has])
  grind
theorem margin_too_wide :
    ¬ (Statement.margin 0 (.rows [0]) (.rows [1]) (2 * 2 + 1) 9).Holds K right := fun h => by
  have := (h.1 _ _ (hull 0 (by omega)) (hull 1 (by omega))).2; simp at this; grind
theorem mixed_part : ¬ (Statement.decomposition 0 #[0, 0] #[0]).Holds K right := fun h =>
  absurd (h.1.label_eq (i := 0) (j := 1) (by decide) (by decide) rfl) (by decide)
theorem too_many_parts : ¬ (Statement.lowerBound [0] [] 2).Holds K (line #[0, 0]) := fun h => by
  obtain ⟨rows, length, _, distinct⟩ := h (fun _ => 0) (fun i hi j hj ne => absurd
    ((by decide : ∀ i < 2, ∀ j < 2, Array.nth #[0, 0] i = Array.nth #[0, 0] j) i hi j hj) ne) nofun
  match rows, length with | _ :: _ :: _, _ => simp at distinct
theorem misclassified : ¬ Statement.classification.Holds K swapped := fun h => by
  have := h.2.2 0 (by decide) 1 (by simp)
  simp [show (line #[1, 0]).labels = #[1, 0] from rfl] at this; grind
theorem not_a_contraction : ¬ (Statement.distance 0 1 0 1).Holds K right := fun h => by
  have := (h (fun _ => 0) fun _ => 1).2; simp at this; grind
theorem stretch_too_small : ¬ (Statement.stretch 1 2).Holds K right := fun h => by
  have := h.2 (fun _ => 0) fun _ => 1; simp at this; grind
theorem radius_too_large : ¬ (Statement.radius #[2, 2]).Holds K right := fun h => by
  obtain ⟨own, wins⟩ := h 1 (by decide)
  obtain ⟨inside, leads⟩ := wins (fun _ => 0) (by simp; grind)
  have := leads (1 - own) (by simp; omega) (by omega)
  obtain rfl | rfl : own = 0 ∨ own = 1 := by simp at inside; omega
  all_goals simp at this; grind

/-- Output 1 is at most 0. That happens at x = 0 alone, on the edge of the box. -/
theorem region_is_met (p) : ¬ (Statement.region (.box #[0] #[1])
    ⟨⟨#[[(1, 1)]], 1⟩, ⟨#[[]], 1⟩, #[], [], #[[0]]⟩ p).Holds K right := fun h =>
  h.2 _ ((ordered _).isRun p fun _ => 0)
    (by simp [Domain.Has, InBox]; grind) 0 ⟨by decide, by simp [Matrix.apply_terms]; grind⟩
theorem strict_case_is_not_met : ¬ (Statement.counterexample (.box #[0] #[1])
    ⟨⟨#[[(1, 1)]], 1⟩, ⟨#[[]], 1⟩, #[], [0], #[[0]]⟩ 0 #[0] none).Holds K right :=
  fun ⟨_, gives⟩ => by
    have := ((gives _ ((ordered _).isRun none (vector #[0])) (by simp [Same.rfl])).2 0
      (by simp)).2 (by simp)
    simp [Matrix.apply_terms] at this; clear gives; grind
/-- At the distance 1 the outputs tie. -/
theorem not_robust (p euclidean) :
    ¬ (Statement.robust ⟨[1], 1, euclidean, #[1], none⟩ 1 p).Holds K right := fun h => by
  have := (h.2 _ ((ordered _).isRun p fun _ => 0) ⟨nofun, _, .point (i := 1) (by simp), by
    have one : (1 : Rat)⁻¹ = 1 := by decide +kernel
    cases euclidean <;> simp [Near] <;> grind⟩).2 0
  simp at this; grind

def twice : Affine :=
  { operands := #[.of 0 ⟨#[[(0, 1)], [(0, 1)]], 1⟩], roundings := some 0 }
/-- The point 1, of class 0, and the network x ↦ (x, x), which only moves values. -/
def copies : Subject := ⟨1, #["a", "b"], #[0], ⟨#[[(0, 1)]], 1⟩, #[],
  #[⟨2, .affine twice⟩]⟩
theorem copies_value (x : Nat → K) : ∀ i < 2, copies.graph.value x 1 i = x 0 := fun i hi => by
  rw [Graph.value_eq (by decide +kernel) x (by decide +kernel)
    (by omega) i (by simpa [copies, Subject.graph, Graph.width])]
  obtain rfl | rfl : i = 0 ∨ i = 1 := by omega
  all_goals
    simp [copies, twice, Subject.graph, Graph.exact, Affine.value, Graph.width, Matrix.apply_terms]
    grind
/-- A run may round the input 1 up by u. -/
theorem prints_rounded (p : Precision) :
    0 < p.u ∧ copies.graph.Prints (K := K) p (copies.points.row 0) fun _ => 1 + ⟦p.u⟧ := by
  have inverse (k : Nat) : (0 : Rat) < (2 ^ k)⁻¹ := Rat.inv_pos.2 (Rat.pow_pos (by decide))
  have u : 0 < p.u := Rat.mul_pos (by decide) (inverse _)
  have tiny : 0 < p.tiny := Rat.mul_pos (by decide) (inverse _)
  have once (m : Rat) (h : (1 : K) ≤ ⟦m⟧) : (⟦p.u⟧ : K) ≤ ⟦p.once m⟧ := cast_le K <| by
    have one : 1 ≤ m := le_of_cast (K := K) (by rwa [ofRat_one])
    have := mul_le_mul (Rat.le_of_lt u) one; unfold Precision.once; clear inverse h; split <;> grind
  have shape : copies.graph.size = 2 ∧ copies.graph.width 0 = 1 ∧ copies.graph.width 1 = 2 ∧
    twice.roundings = some 0 := by decide +kernel
  have pos := cast_pos K u; clear inverse
  refine ⟨u, copies.graph.value fun _ => 1 + ⟦p.u⟧,
    ⟨fun j hj m _ near => ?input, fun v hv _ i hi => ?nodes⟩, fun i hi m _ near => ?output⟩
  case input =>
    obtain rfl : j = 0 := by omega
    have := once m; simp [Near, Matrix.row, Matrix.entry, copies] at near ⊢; clear once shape; grind
  case output =>
    simp only [shape] at hi near ⊢; rw [copies_value _ i hi] at near ⊢
    have := once m; unfold Near at *; clear once shape; grind
  case nodes =>
    obtain rfl : v = 1 := by omega
    have node : copies.graph.nth 1 = ⟨2, .affine twice⟩ := by simp [copies, Subject.graph]
    have same := Graph.value_eq (g := copies.graph) (by decide +kernel)
      (fun _ => (1 : K) + ⟦p.u⟧) hv (by omega) i hi
    simp only [node, Graph.exact] at same
    simp only [Graph.RoundsAt, node, Node.affine?, ← same]
    intro reach total e _ _ allowed
    obtain rfl : 0 = e := by
      simp only [Affine.sharpAllowance, Affine.allowance, shape, Option.getD_some,
        Rat.natCast_ofNat, if_true] at allowed
      repeat' split at allowed
      all_goals simp [Option.filter] at allowed <;> exact allowed
    simp [Near, Lean.Grind.AddCommGroup.sub_self]
theorem floats_are_not_exact (p) : ¬ (Statement.rounding p 0 #[0, 0]).Holds K copies := fun h => by
  have near := (h.2 _ (prints_rounded p).2 0 (by decide +kernel)).1
  have := cast_pos K (prints_rounded (K := K) p).1
  rw [show copies.graph.size - 1 = 1 by decide +kernel, copies_value _ 0 (by omega)] at near
  simp [Matrix.row, Matrix.entry, copies] at near; clear h; grind
theorem tie_is_no_classification (p) : ¬ (Statement.floatClassification p []).Holds K copies :=
  fun h => Std.lt_irrefl <|
    ((h 0 (by decide) nofun).2 _ (prints_rounded p).2).2 1 (by decide +kernel) (by decide)

abbrev float32 : Precision := ⟨24, 127⟩
/-- The network x ↦ weight · x, and one point. -/
def scaling (point weight : Int) (roundings : Option Nat) : Subject :=
  ⟨1, #["a"], #[0], ⟨#[[(0, point)]], 1⟩, #[],
    #[⟨1, .affine { operands := #[.of 0 ⟨#[[(0, weight)]], 1⟩], roundings }⟩]⟩
/-- With no case to meet, `region` says no more than that the model applies. -/
abbrev Applies (K : Type) [OrderedField K] (c : Subject) (upper : Rat) : Prop :=
  (Statement.region (.box #[0] #[upper]) ⟨default, default, #[], [], #[]⟩ (some float32)).Holds K c
theorem scaling_sums (x w r) : ((scaling x w r).graph.nth 1).affine? =
    some { operands := #[.of 0 ⟨#[[(0, w)]], 1⟩], roundings := r } := by
  simp [scaling, Subject.graph, Node.affine?]
theorem roundings_are_given : ¬ Applies K (scaling 1 1 none) 1 := fun h =>
  ((h.1 _ rfl).1 1 (by decide +kernel) _ (scaling_sums ..)).1 rfl
theorem weights_are_in_range : ¬ Applies K (scaling 1 (2 ^ 127) (some 1)) 1 := fun h =>
  absurd (((h.1 _ rfl).1 1 (by decide +kernel) _ (scaling_sums ..)).2 (by decide))
    (by decide +kernel)
theorem sums_are_short : ¬ Applies K (scaling 1 1 (some (2 ^ 23))) 1 := fun h =>
  absurd ((h.1 _ rfl).2.1 1 (by decide +kernel) _ (scaling_sums ..) (by decide) 0
    (by decide +kernel)) (by decide +kernel)
theorem huge_is_out_of_range {p : Precision} {x : Nat → K} (h : x 0 = ⟦p.huge⟧) :
    ¬ p.InRange 1 x := fun inRange => by
  obtain ⟨m, small, near, _⟩ := inRange 0 (by omega)
  have := cast_lt K small; clear inRange; grind
theorem inputs_are_in_range : ¬ Applies K (scaling 1 1 (some 1)) float32.huge := fun h => by
  have width : (scaling 1 1 (some 1)).graph.width 0 = 1 := by decide +kernel
  refine huge_is_out_of_range rfl
    (width ▸ (h.1 _ rfl).2.2.1 (fun _ => ⟦float32.huge⟧) fun j hj => ?_)
  obtain rfl : j = 0 := by omega
  exact ⟨cast_le K (by decide +kernel), Std.le_refl _⟩
theorem points_are_in_range (error) :
    ¬ (Statement.rounding float32 0 error).Holds K (scaling (2 ^ 127) 1 (some 1)) := fun h =>
  huge_is_out_of_range (p := float32) (x := (scaling (2 ^ 127) 1 (some 1)).points.row 0)
    (cast_eq K (by decide +kernel)) fun j hj =>
      h.1.2.1 j (Nat.lt_of_lt_of_le hj (by decide +kernel))

/-- The network (x₀, x₁) ↦ max(x₀, x₁), which is neither of the two alone. -/
def pool : Subject := ⟨2, #[], #[], default, #[], #[⟨1, .largest 0 #[#[0, 1]]⟩]⟩
open Classical in
theorem pool_value (x : Nat → K) : let y := pool.graph.value x 1 0
    x 0 ≤ y ∧ x 1 ≤ y ∧ (y = x 0 ∨ y = x 1) := by
  rw [Graph.value_eq (by decide +kernel) x (by decide +kernel) (by omega) 0 (by decide +kernel)]
  have node : pool.graph.nth 1 = ⟨1, .largest 0 #[#[0, 1]]⟩ := by simp [pool, Subject.graph]
  simp only [node, Graph.exact, Graph.value_zero]
  rw [show maxOf (Array.nth #[#[0, 1]] 0).size (fun k => x ((Array.nth #[#[0, 1]] 0).nth k)) =
    if (if x 0 ≤ x 0 then x 0 else x 0) ≤ x 1 then x 1 else if x 0 ≤ x 0 then x 0 else x 0 from rfl]
  clear node; grind

/-- A network of one node, on two inputs. -/
def single (operation : Operation) : Subject := ⟨2, #[], #[], default, #[], #[⟨1, operation⟩]⟩
theorem single_value (operation) (x : Nat → K) : (single operation).graph.value x 1 0 =
    (single operation).graph.exact ⟨1, operation⟩
      (fun u => if u < 1 then (single operation).graph.value x u else x) 0 := by
  rw [Graph.value]; simp [single, Subject.graph]
theorem product_value (x : Nat → K) :
    (single (.product 0 #[#[0, 1, 1, 1]])).graph.value x 1 0 = x 0 * x 1 + x 1 * x 1 := by
  rw [single_value]; simp [Graph.exact]; grind
/-- A product asks for no laws, and a curve does. -/
theorem laws_are_asked_of_curves : ¬ (single (.product 0 #[#[0, 1]])).graph.NeedsLaws ∧
    (single (.curve 0 .exp)).graph.NeedsLaws := by
  refine ⟨fun ⟨v, _, h⟩ => ?_, 1, 0, .inl ⟨.exp, .inl <| by simp [single, Subject.graph]⟩⟩
  match v with
  | 0 | 1 | _ + 2 => simp [single, Subject.graph, default] at h
theorem sigmoid_value [Lawful K] :
    2 * (single (.curve 0 .sigmoid)).graph.value (fun _ => (0 : K)) 1 0 = 1 := by
  rw [single_value]; simpa [Graph.exact, curve] using sigmoid_zero
theorem ties_round_to_even [Lawful K] :
    [-1 / 2, 1 / 2, 3 / 2, 5 / 2].map (fun q => staircase .round (⟦q⟧ : K)) = [0, 0, 2, 2] := by
  simp only [staircase_ofRat]; decide +kernel

theorem coefficient_is_not_finite : ¬ (Statement.estimate #[(1, 1)] 0 .finite).Holds K right :=
    fun h => h.2.1 ⟨fun _ => 1, fun i hi k hk => by
  obtain rfl | rfl : i = 0 ∨ i = 1 := by have : i < 2 := hi; omega
  all_goals
    simp [Model.lead, Subject.term, show right.labels = #[0, 1] from rfl]
    split <;> grind, Lean.Grind.OrderedRing.zero_lt_one⟩
/-- A model that has one term twice has no estimates at all. -/
theorem terms_are_independent (e) : ¬ (Statement.estimate #[(1, 1), (1, 1)] 0 e).Holds K right :=
    fun h => by
  have := h.1 (fun j => if j = 0 then 1 else -1) (fun i _ k _ => by
    simp [Model.lead]; split <;> split <;> grind) 0 (by decide)
  simp at this; clear h; grind

/-- The network has no hidden layer, so it is an instance of no theorem. -/
theorem no_construction (number part owner) :
    ¬ (Statement.construction number part owner).Holds K right := fun ⟨_, h⟩ => by
  have linear (depth units) : ¬ right.Rectifies (depth + 1) units := fun h =>
    absurd (h.2.1 0 (by omega)) (by decide)
  split at h <;> simp only [linear, false_and, and_false, exists_false] at h
/-- The network x ↦ max(0, x) ↦ (0, 0) has an orthogonal layer that keeps one sign. -/
def oneSided : Subject :=
  { right with layers := #[⟨1, ⟨#[[(0, 1)]], 1⟩, #[], .relu, 0⟩, ⟨2, default, #[], .linear, 0⟩] }
theorem one_sign_is_not_enough : ¬ (Statement.orthogonal 1).Holds K oneSided := fun h => by
  obtain ⟨units, ⟨kind, _⟩ | ⟨_, partners, perm, size, _⟩, _⟩ := h.2.2.2 0 (by omega)
  · exact absurd kind (by decide)
  · have : (units ++ partners).toList.length = 1 := perm.length_eq
    simp at this; omega

end Hullproof.Guards
