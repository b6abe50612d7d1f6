import Hullproof.Algebra.Lists
import Hullproof.Rules.Hulls
/-! `errors`: each conflict has a row on which a hyperplane is wrong, and no row is charged more
than 1. -/
namespace Hullproof
open Json
variable {K : Type} [OrderedField K] {c : Subject}

def Subject.Errs (c : Subject) (d : Nat) (A B : Selection) (w : Nat → K) (b : K) (i : Nat) : Prop :=
  c.Has A i ∧ dot (c.width d) w (c.image d i) + b ≤ 0 ∨
    c.Has B i ∧ 0 ≤ dot (c.width d) w (c.image d i) + b

def ExactImages.conflict {depth} (images : ExactImages c depth) (A B : Selection) (json : Json) :
    Check { rows : List Nat //
      ∀ (K : Type) [FieldFor c.graph K] (w : Nat → K) b, ∃ i ∈ rows, c.Errs depth A B w b i } := do
  json.allow "first_point second_point"
  let x ← json.field "first_point" (readMean (c.width depth) c.count images.points)
  let y ← json.field "second_point" (readMean (c.width depth) c.count images.points)
  let ⟨sub⟩ ← need ((∀ i ∈ x.rows, c.Has A i) ∧ ∀ i ∈ y.rows, c.Has B i)
    "it uses a row that is not in its set"
  let ⟨same⟩ ←
    need (Vec.dist2 (c.width depth) x.point y.point ≤ 0) "the combinations give different points"
  return ⟨x.rows ++ y.rows, fun K _ w b => Classical.byContradiction fun none => by
    have right (i) (hi : i ∈ x.rows ++ y.rows) : ¬ c.Errs depth A B w b i :=
      fun h => none ⟨i, hi, h⟩
    have above := (x.inside K).lt_dot (w := w) (low := -b) fun i hi => by
      have := right i (by simp [hi]); have has := sub.1 i hi
      rw [dot_congr .rfl (images.same has.1)]
      simp only [Subject.Errs, has] at this; clear none right; grind
    have below := (y.inside K).dot_lt (w := w) (high := -b) fun i hi => by
      have := right i (by simp [hi]); have has := sub.2 i hi
      rw [dot_congr .rfl (images.same has.1)]
      simp only [Subject.Errs, has] at this; clear none right; grind
    rw [dot_congr .rfl (same_of_dist2 (x := x.point.val) (y := y.point.val)
      (by simpa using cast_le K same))] at above
    exact Std.lt_irrefl (Std.lt_trans above below)⟩

/-- If each of some lists has a marked row, and no row's shares exceed 1, the marked rows are at
least all shares. -/
theorem shares_le {n m : Nat} {M : Matrix} {shares : Vec} {marked : Nat → Bool}
    (nonneg : ∀ k < m, 0 ≤ shares.nth k)
    (lists : ∀ k < m, ∃ rows : List Nat, M.rows.nth k = rows.map (·, 1) ∧ ∃ i ∈ rows,
      i < n ∧ marked i) (scale : M.scale = 1)
    (loads : ∀ i < n, (M.combine m n shares).nth i ≤ 1) :
    shares.sum m ≤ ((List.range n).filter marked).length := by
  let e i : Rat := if marked i then 1 else 0
  have pos (i) : 0 ≤ e i := by simp only [e]; split <;> decide
  have count : (⟦(((List.range n).filter marked).length : Nat)⟧ : Rat) = sum n e := by
    clear lists loads
    induction n with
    | zero => simp
    | succ n ih =>
      rw [sum_succ, ← ih]; cases h : marked n <;> simp [List.range_succ, e, h, Rat.add_zero]
  refine le_of_cast (K := Rat) ?_
  rw [count, Vec.ofRat_sum]
  refine Std.le_trans (b := dot n e (M.combine m n shares).val) ?_ (sum_le fun i hi => ?_)
  · rw [dot_congr .rfl fun _ hj => M.val_combine m shares id hj, dot_sum]
    refine sum_le fun k hk => ?_
    obtain ⟨rows, terms, i, hi, inside, mark⟩ := lists k hk
    have one : 1 ≤ M.apply n e k := by
      obtain ⟨s, t, rfl⟩ := List.append_of_mem hi
      have rest (s : List Nat) := total_nonneg (list := s.filter (· < n)) fun i _ => pos i
      have := rest s; have := rest t; have : e i = 1 := if_pos mark
      simp [Matrix.apply_terms, terms, scale, List.filter_map, inside, Function.comp_def]; grind
    have := mul_le_mul (cast_nonneg Rat (nonneg k hk)) one
    rwa [Rat.mul_one, Matrix.apply, dot_comm] at this
  · simpa using mul_le_mul (pos i) (cast_le Rat (loads i hi))

def errors : Rule := fun {c} given claim => do
  claim.allow "kind first second weights bias wrong conflicts shares lower depth"
  let depth ← c.readDepth claim
  let (first, second) ← c.readTwoSets claim
  let (w, b) := (← claim.field "weights" (row (c.width depth)), ← claim.field "bias" number)
  let wrong ← claim.field "wrong" (distinct c.count)
  let normal := Vec.of w
  let images ← given.images depth
  let ⟨right⟩ ← each c.count fun i _ =>
    let t := images.points.dot (c.width depth) normal i + b
    need (c.Has first i ∧ t ≤ 0 ∨ c.Has second i ∧ 0 ≤ t → i ∈ wrong)
      s!"the function is wrong at row {i}"
  let conflicts ← claim.field "conflicts" (all (images.conflict first second))
  let shares ← claim.field "shares" (vec conflicts.size)
  let lower ← claim.field "lower" (between 1 c.count)
  let M : Matrix := ⟨conflicts.map fun rows => rows.1.map (·, 1), 1⟩
  let loads := M.combine conflicts.size c.count shares
  let ⟨nonneg⟩ ← need (∀ k < conflicts.size, 0 ≤ shares.nth k) "a share is negative"
  let ⟨light⟩ ← need (∀ i < c.count, loads.nth i ≤ 1) "a row's shares add up to more than 1"
  let ⟨enough⟩ ←
    need (((lower - 1 : Nat) : Rat) < shares.sum conflicts.size) "the shares add up to too little"
  return [⟨.errors depth first second w b wrong lower, fun K _ => ⟨fun i errs => by
    have hi : i < c.count := errs.elim (·.1.1) (·.1.1)
    have level : ⟦images.points.dot (c.width depth) normal i + b⟧ =
        dot (c.width depth) (vector (K := K) w) (c.image depth i) + ⟦b⟧ := by
      rw [ofRat_add, Matrix.ofRat_dot, Matrix.apply, dot_comm,
        dot_congr .rfl (images.same hi), Vec.val_of]
    simp only [← level, ← ofRat_zero (K := K)] at errs
    exact right i hi (errs.imp (.imp id le_of_cast) (.imp id le_of_cast)), fun w b => by
    classical
    have := shares_le (M := M)
        (marked := fun i => c.Errs depth first second w b i) nonneg (fun k hk =>
      let ⟨i, hi, errs⟩ := conflicts[k].2 K w b
      ⟨conflicts[k].1, by simp [M, nth_eq, hk], i, hi, errs.elim (·.1.1) (·.1.1), by simpa⟩) rfl
        light
    have := Rat.natCast_lt_natCast.1 (Std.lt_of_lt_of_le enough this)
    exact ⟨_, List.nodup_range.sublist List.filter_sublist, Nat.le_of_pred_lt this,
      fun i hi => (of_decide_eq_true (List.mem_filter.1 hi).2 : c.Errs depth first second w b i)⟩⟩⟩]

end Hullproof
