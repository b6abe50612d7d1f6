import Hullproof.Rules.Given
/-! Claims about all pairs of points: `distortion` and `class_distance`. -/
namespace Hullproof
open Json
variable {K : Type} [OrderedField K]

/-- A matrix's rows as integers, made ready for their distances. -/
structure Cloud (count n : Nat) (A : Matrix) where
  (dense : Array (Array Int)) (squares : Array Int)
  /-- The products among some `chosen` rows, which were taken all at once, and where each row may be
  found among those. -/
  (chosen place : Array Nat) (products : Array (Array Int))
  products_eq : ∀ a < chosen.size, ∀ b < chosen.size,
    (products.nth a).nth b = Terms.dot n (dense.nth (chosen.nth a)) (A.rows.nth (chosen.nth b)) 0 0
  dense_eq : ∀ i < count, ∀ j < n, (dense.nth i).nth j = Terms.at (A.rows.nth i) j
  squares_eq : ∀ i < count, squares.nth i = Terms.dot n (dense.nth i) (A.rows.nth i) 0 0
def Cloud.of (count n : Nat) (A : Matrix) (needed : List Nat) : Cloud count n A :=
  let dense := table count fun i => Terms.dense (A.rows.nth i) n
  let chosen := if needed.length ≤ 2000 then needed.toArray else #[]
  let ⟨products, h⟩ := (A.select chosen).timesAll chosen.size n chosen.size (table chosen.size
    fun a => dense.nth (chosen.nth a))
  ⟨dense, table count fun i => Terms.dot n (dense.nth i) (A.rows.nth i) 0 0, chosen,
    chosen.size.fold (fun a _ place => place.set! (chosen.nth a) a) (.replicate count 0), products,
    fun a ha b hb => by
        simp only [h a ha b hb, Matrix.select, nth_table _ ha, nth_table _ hb], fun i hi j hj => by
    rw [nth_table _ hi, Terms.nth_dense _ hj], fun _ hi => nth_table _ hi⟩

variable {count n : Nat} {A : Matrix}
def Cloud.product (cloud : Cloud count n A) (i j : Nat) : Int :=
  let a := cloud.place.nth i; let b := cloud.place.nth j
  if a < cloud.chosen.size ∧ b < cloud.chosen.size ∧ cloud.chosen.nth a = i ∧
    cloud.chosen.nth b = j then (cloud.products.nth a).nth b
  else Terms.dot n (cloud.dense.nth i) (A.rows.nth j) 0 0
theorem Cloud.product_eq (cloud : Cloud count n A) (i j) :
    cloud.product i j = Terms.dot n (cloud.dense.nth i) (A.rows.nth j) 0 0 := by
  simp only [product]; split
  · rename_i h; rw [cloud.products_eq _ h.1 _ h.2.1, h.2.2.1, h.2.2.2]
  · rfl
/-- The squared distance, in units of the squared scale. -/
def Cloud.apart (cloud : Cloud count n A) (i j : Nat) : Int :=
  cloud.squares.nth i + cloud.squares.nth j - 2 * cloud.product i j
theorem Cloud.dist2_eq (cloud : Cloud count n A) {i j} (hi : i < count) (hj : j < count) :
    dist2 (K := K) n (A.row i) (A.row j) = ⟦A.scale ^ 2 * cloud.apart i j⟧ := by
  have dot (i) (hi : i < count) (j) : (Terms.dot n (cloud.dense.nth i) (A.rows.nth j) 0 0 : Rat)
      = ∑ k < n, (Terms.at (A.rows.nth j) k : Rat) * Terms.at (A.rows.nth i) k := by
    rw [Terms.dot_spec _ _ _ _ _ (by decide)]; simp +contextual [cloud.dense_eq i hi, Rat.zero_add]
  simp only [apart, product_eq, cloud.squares_eq _ hi, cloud.squares_eq _ hj, Int.two_mul,
    Rat.intCast_sub, Rat.intCast_add, dot _ hi, dot _ hj,
    ← sum_add, ← sum_sub, mul_sum, ofRat_sum]
  exact sum_ext fun k _ => by
    simp only [Matrix.row, Matrix.entry_eq, ofRat_mul, ofRat_sub, ofRat_add, ofRat_sq]; grind

/-- Decides s · a ≤ t · b for many integers a and b, without fractions. -/
def comparison (s t : Rat) :
    { factors : Int × Int // ∀ a b : Int, factors.1 * a ≤ factors.2 * b → s * a ≤ t * b } :=
  let both := Vec.of #[s, t]
  ⟨(both.integers.nth 0, both.integers.nth 1), fun a b h => by
    have hs : both.nth 0 = s := Vec.nth_of #[s, t] 0
    have ht : both.nth 1 = t := Vec.nth_of #[s, t] 1
    have pos : 0 ≤ both.scale := Rat.le_of_lt <| by
      show 0 < 1 / _; rw [Rat.div_def, Rat.one_mul, Rat.inv_pos]; exact Rat.natCast_pos.2
        (denominator_spec _).1
    have := mul_le_mul pos (Rat.intCast_le_intCast.2 h)
    rwa [Rat.intCast_mul, Rat.intCast_mul, ← Rat.mul_assoc, ← Rat.mul_assoc, ← Vec.nth, ← Vec.nth,
      hs, ht] at this⟩

noncomputable abbrev Subject.apart (c : Subject) (K : Type) [OrderedField K] (d i j : Nat) : K :=
  dist2 (c.width d) (c.image d i) (c.image d j)

def distortion : Rule := fun {c} given claim => do
  claim.allow "kind points depth smallest largest"
  let depth ← c.readDepth claim
  require (depth > 0) "the depth is 0"
  let set ← claim.field "points" c.readSet
  let members := c.members set
  let (inputs, images) := (← given.images 0, ← given.images depth)
  let before := Cloud.of c.count (c.width 0) inputs.points members
  let after := Cloud.of c.count (c.width depth) images.points members
  have values (K : Type) [FieldFor c.graph K] {i j} (hi : i ∈ members) (hj : j ∈ members) :
      c.apart K 0 i j = ⟦inputs.points.scale ^ 2 * before.apart i j⟧ ∧
          c.apart K depth i j = ⟦images.points.scale ^ 2 * after.apart i j⟧ := by
    have hi := (Subject.mem_members.1 hi).1; have hj := (Subject.mem_members.1 hj).1
    rw [← before.dist2_eq hi hj, ← after.dist2_eq hi hj]
    exact ⟨(dist2_congr (inputs.same hi) (inputs.same hj)).symm,
      (dist2_congr (images.same hi) (images.same hj)).symm⟩
  let extreme (json : Json) : Check { r : Rat // ∀ (K : Type) [FieldFor c.graph K],
      ∃ i j, c.Has set i ∧ c.Has set j ∧ 0 < c.apart K 0 i j ∧
          c.apart K depth i j = ⟦r⟧ * c.apart K 0 i j } := do
    json.allow "rows ratio"
    let [i, j] ← json.field "rows" (list c.count) | throw "two rows are expected"
    let r ← json.field "ratio" number
    let ⟨h⟩ ← need (i ∈ members ∧ j ∈ members ∧ 0 < inputs.points.scale ^ 2 * before.apart i j ∧
      images.points.scale ^ 2 * after.apart i j =
        r * (inputs.points.scale ^ 2 * before.apart i j)) "the pair does not have that ratio"
    return ⟨r, fun K _ => ⟨i, j, Subject.mem_members.1 h.1, Subject.mem_members.1 h.2.1, by
      rw [(values K h.1 h.2.1).1, (values K h.1 h.2.1).2, ← ofRat_mul]; exact ⟨cast_pos K h.2.2.1,
        cast_eq K h.2.2.2⟩⟩⟩
  let smallest ← claim.field "smallest" extreme
  let largest ← claim.field "largest" extreme
  let low := comparison (smallest * inputs.points.scale ^ 2) (images.points.scale ^ 2)
  let high := comparison (images.points.scale ^ 2) (largest * inputs.points.scale ^ 2)
  let ⟨h⟩ ← eachOf members fun i =>
    need (∀ j ∈ members, j ≤ i → let x := before.apart i j; let z := after.apart i j
    x = 0 ∨ low.1.1 * x ≤ low.1.2 * z ∧
      high.1.1 * z ≤ high.1.2 * x) s!"a pair with row {i} is beyond the extremes"
  return [⟨.distortion depth set smallest largest, fun K _ => ⟨fun i j hi hj => by
    have ordered {i j} (hi : i ∈ members) (hj : j ∈ members) (le : j ≤ i)
      (pos : 0 < c.apart K 0 i j) :
        ⟦smallest⟧ * c.apart K 0 i j ≤ c.apart K depth i j ∧
            c.apart K depth i j ≤ ⟦largest⟧ * c.apart K 0 i j := by
      rw [(values K hi hj).1] at pos
      rw [(values K hi hj).1, (values K hi hj).2, ← ofRat_mul, ← ofRat_mul, ← Rat.mul_assoc, ←
        Rat.mul_assoc]
      rcases h i hi j hj le with zero | h
      · rw [zero] at pos; simp [Std.lt_irrefl] at pos
      · exact ⟨cast_le K (low.2 _ _ h.1), cast_le K (high.2 _ _ h.2)⟩
    rw [← Subject.mem_members] at hi hj
    rcases Nat.le_total j i with le | le
    · exact ordered hi hj le
    · simpa only [Subject.apart, dist2_comm (x := c.image _ j)] using ordered hj hi le,
    by simpa using ⟨by simpa using smallest.2 K, by simpa using largest.2 K⟩⟩⟩]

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
    let ⟨across⟩ ← need (i < c.count ∧ j < c.count ∧ c.labels.nth i = k ∧
      c.labels.nth j ≠ k) s!"pair {k} does not leave class {k}"
    let ⟨near⟩ ← need (c.points.scale ^ 2 * cloud.apart i j ≤ upper.nth k) s!"pair {k} is further \
      apart than upper"
    let test := comparison (lower.nth k) (c.points.scale ^ 2)
    let ⟨far⟩ ← need (lower.nth k ≤ 0 ∨ ∀ i ∈ List.range c.count, c.labels.nth i = k →
      ∀ j ∈ List.range c.count, c.labels.nth j ≠ k → test.1.1 * 1 ≤
        test.1.2 * cloud.apart i j) s!"class {k} has a pair that is nearer than lower"
    return ⟨.classDistance k (lower.nth k) (upper.nth k),
        fun K _ => ⟨fun i j ⟨hi, hj, own, other⟩ => by
      rcases far with h | h
      · exact Std.le_trans (cast_nonpos K h) dist2_nonneg
      · simp only [cloud.dist2_eq hi hj]
        exact cast_le K (by simpa using test.2 _ _ (h i (by simpa) own j (by simpa) other)),
      i, j, across, by simp only [cloud.dist2_eq across.1 across.2.1]; exact cast_le K near⟩⟩

end Hullproof
