import Hullproof.Algebra.Clouds
import Hullproof.Rules.Given
/-! Claims about all pairs of points: `distortion` and `class_distance`. -/
namespace Hullproof
open Json
variable {K : Type} [OrderedField K]

/-- Decides s · a ≤ t · b for many integers a and b, without fractions. -/
def comparison (s t : Rat) :
    { factors : Int × Int // ∀ a b : Int, factors.1 * a ≤ factors.2 * b → s * a ≤ t * b } :=
  let both := Vec.of #[s, t]
  ⟨(both.integers.nth 0, both.integers.nth 1), fun a b h => by
    have hs : both.nth 0 = s := Vec.nth_of #[s, t] 0
    have ht : both.nth 1 = t := Vec.nth_of #[s, t] 1
    have pos : 0 ≤ both.scale := Rat.le_of_lt <| by
      show 0 < 1 / _; rw [Rat.div_def, Rat.one_mul, Rat.inv_pos]
      exact Rat.natCast_pos.2 (denominator_spec _).1
    have := mul_le_mul pos (Rat.intCast_le_intCast.2 h)
    rwa [Rat.intCast_mul, Rat.intCast_mul, ← Rat.mul_assoc, ← Rat.mul_assoc, ← Vec.nth, ← Vec.nth,
      hs, ht] at this⟩

/-- A test that passes most pairs whose ratios lie between two bounds, and no other pair. -/
structure Screen (count m n : Nat) (X Z : Matrix) (members : List Nat)
    (smallest largest : Rat) where
  passes : Nat → Nat → Bool
  holds : ∀ (K : Type) [OrderedField K] {i j}, i < count ∧ i ∈ members → j < count ∧ j ∈ members →
    passes i j → ⟦smallest⟧ * dist2 (K := K) m (X.row i) (X.row j) ≤ dist2 n (Z.row i) (Z.row j) ∧
      dist2 (K := K) n (Z.row i) (Z.row j) ≤ ⟦largest⟧ * dist2 m (X.row i) (X.row j)
def Screen.of {count m X} (before : Cloud count m X) (n : Nat) (Z : Matrix) (members : List Nat)
    (smallest largest : Rat) : Screen count m n X Z members smallest largest :=
  match Coarse.of count n Z members with
  | none => ⟨fun _ _ => false, fun _ _ _ _ _ _ => nofun⟩
  | some after =>
    let low := comparison (smallest * X.scale ^ 2) after.unit
    let high := comparison after.unit (largest * X.scale ^ 2)
    ⟨fun i j => let x := before.apart i j; let z := after.bounds i j
      low.1.1 * x ≤ low.1.2 * z.1 ∧ high.1.1 * z.2 ≤ high.1.2 * x, fun K _ i j hi hj passes => by
      have passes := of_decide_eq_true passes; have z := after.holds K hi hj
      rw [before.dist2_eq hi.1 hj.1, ← ofRat_mul, ← ofRat_mul, ← Rat.mul_assoc, ← Rat.mul_assoc]
      exact ⟨Std.le_trans (cast_le K (low.2 _ _ passes.1)) z.1,
        Std.le_trans z.2 (cast_le K (high.2 _ _ passes.2))⟩⟩

noncomputable abbrev Subject.apart (c : Subject) (K : Type) [OrderedField K] (d i j : Nat) : K :=
  dist2 (c.width d) (c.image d i) (c.image d j)

def distortion : Rule := fun {c} given claim => do
  claim.allow "kind points depth smallest largest"
  let depth ← c.readDepth claim
  require (depth > 0) "the depth is 0"
  let set ← claim.field "points" c.readSet
  let members := c.members set
  let (inputs, images) := (← given.images 0, ← given.images depth)
  let ratioOf (json : Json) := json.field "ratio" number
  let (smallest, largest) := (← claim.field "smallest" ratioOf, ← claim.field "largest" ratioOf)
  let before := Cloud.of c.count (c.width 0) inputs.points members
  let screen := Screen.of before (c.width depth) images.points members smallest largest
  -- If it fails many pairs, as where they tie, it is faster to take all exact products at once.
  let sample := members.take 4
  let ties := (sample.map fun i => members.countP (!screen.passes i ·)).sum
  let needed := if sample.length * members.length < 8 * ties then members else []
  let after := Cloud.of c.count (c.width depth) images.points needed
  have values (K : Type) [FieldFor c.graph K] {i j} (hi : i ∈ members) (hj : j ∈ members) :
      c.apart K 0 i j = ⟦inputs.points.scale ^ 2 * before.apart i j⟧ ∧
          c.apart K depth i j = ⟦images.points.scale ^ 2 * after.apart i j⟧ := by
    have hi := (Subject.mem_members.1 hi).1; have hj := (Subject.mem_members.1 hj).1
    rw [← before.dist2_eq hi hj, ← after.dist2_eq hi hj]
    exact ⟨(dist2_congr (inputs.same hi) (inputs.same hj)).symm,
      (dist2_congr (images.same hi) (images.same hj)).symm⟩
  let reached (r : Rat) (json : Json) : Test (∀ (K : Type) [FieldFor c.graph K],
      ∃ i j, c.Has set i ∧ c.Has set j ∧ 0 < c.apart K 0 i j ∧
          c.apart K depth i j = ⟦r⟧ * c.apart K 0 i j) := do
    json.allow "rows ratio"
    let [i, j] ← json.field "rows" (list c.count) | throw "two rows are expected"
    let ⟨h⟩ ← need (i ∈ members ∧ j ∈ members ∧ 0 < inputs.points.scale ^ 2 * before.apart i j ∧
      images.points.scale ^ 2 * after.apart i j = r * (inputs.points.scale ^ 2 * before.apart i j))
      "the pair does not have that ratio"
    proved fun K _ => ⟨i, j, Subject.mem_members.1 h.1, Subject.mem_members.1 h.2.1, by
      rw [(values K h.1 h.2.1).1, (values K h.1 h.2.1).2, ← ofRat_mul]
      exact ⟨cast_pos K h.2.2.1, cast_eq K h.2.2.2⟩⟩
  let ⟨first⟩ ← claim.field "smallest" (reached smallest)
  let ⟨second⟩ ← claim.field "largest" (reached largest)
  let low := comparison (smallest * inputs.points.scale ^ 2) (images.points.scale ^ 2)
  let high := comparison (images.points.scale ^ 2) (largest * inputs.points.scale ^ 2)
  let ⟨h⟩ ← eachOf members fun i =>
    need (∀ j ∈ members, j ≤ i → screen.passes i j ∨
      let x := before.apart i j; let z := after.apart i j
      x = 0 ∨ low.1.1 * x ≤ low.1.2 * z ∧ high.1.1 * z ≤ high.1.2 * x)
      s!"a pair with row {i} is beyond the extremes"
  return [⟨.distortion depth set smallest largest, fun K _ => ⟨fun i j hi hj => by
    have ordered {i j} (hi : i ∈ members) (hj : j ∈ members) (le : j ≤ i)
      (pos : 0 < c.apart K 0 i j) :
        ⟦smallest⟧ * c.apart K 0 i j ≤ c.apart K depth i j ∧
            c.apart K depth i j ≤ ⟦largest⟧ * c.apart K 0 i j := by
      rcases h i hi j hj le with passes | h
      · have same {d} (images : ExactImages c d) := dist2_congr (K := K)
          (images.same (Subject.mem_members.1 hi).1) (images.same (Subject.mem_members.1 hj).1)
        simpa only [same] using screen.holds K ⟨(Subject.mem_members.1 hi).1, hi⟩
          ⟨(Subject.mem_members.1 hj).1, hj⟩ passes
      rw [(values K hi hj).1] at pos
      rw [(values K hi hj).1, (values K hi hj).2, ← ofRat_mul, ← ofRat_mul, ← Rat.mul_assoc,
        ← Rat.mul_assoc]
      rcases h with zero | h
      · rw [zero] at pos; simp [Std.lt_irrefl] at pos
      · exact ⟨cast_le K (low.2 _ _ h.1), cast_le K (high.2 _ _ h.2)⟩
    rw [← Subject.mem_members] at hi hj
    rcases Nat.le_total j i with le | le
    · exact ordered hi hj le
    · simpa only [Subject.apart, dist2_comm (x := c.image _ j)] using ordered hj hi le,
    by simpa using ⟨by simpa using first K, by simpa using second K⟩⟩⟩]

def classDistance : Rule := fun {c} _ claim => do
  claim.allow "kind pairs upper lower"
  c.needPoints
  let pairs := (← claim.field "pairs" (list c.count)).toArray
  require (pairs.size = 2 * c.classes.size) "there is not one pair for each class"
  let upper ← claim.field "upper" (row c.classes.size)
  let lower := (← claim.optional "lower" (row c.classes.size)).getD #[]
  let cloud := Cloud.of c.count (c.width 0) c.points (if lower.isEmpty then [] else .range c.count)
  (List.range c.classes.size).reverse.mapM fun k => do
    let i := pairs.nth (2 * k)
    let j := pairs.nth (2 * k + 1)
    let ⟨across⟩ ← need (i < c.count ∧ j < c.count ∧ c.labels.nth i = k ∧ c.labels.nth j ≠ k)
      s!"pair {k} does not leave class {k}"
    let ⟨near⟩ ← need (c.points.scale ^ 2 * cloud.apart i j ≤ upper.nth k)
      s!"pair {k} is further apart than upper"
    let test := comparison (lower.nth k) (c.points.scale ^ 2)
    let ⟨far⟩ ← need (lower.nth k ≤ 0 ∨ ∀ i ∈ List.range c.count, c.labels.nth i = k →
      ∀ j ∈ List.range c.count, c.labels.nth j ≠ k → test.1.1 * 1 ≤ test.1.2 * cloud.apart i j)
      s!"class {k} has a pair that is nearer than lower"
    return ⟨.classDistance k (lower.nth k) (upper.nth k),
        fun K _ => ⟨fun i j ⟨hi, hj, own, other⟩ => by
      rcases far with h | h
      · exact Std.le_trans (cast_nonpos K h) dist2_nonneg
      · simp only [cloud.dist2_eq hi hj]
        exact cast_le K (by simpa using test.2 _ _ (h i (by simpa) own j (by simpa) other)),
      i, j, across, by simp only [cloud.dist2_eq across.1 across.2.1]; exact cast_le K near⟩⟩

end Hullproof
