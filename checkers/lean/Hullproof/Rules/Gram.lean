import Hullproof.Algebra.Lists
import Hullproof.Rules.Given
import Hullproof.Rules.Semidefinite
/-! `gram`, `spectrum` and `change`: what is claimed of one layer's matrix. -/
namespace Hullproof
open Json
variable {K : Type} [OrderedField K]

def Terms.negated (terms : Terms) : Terms := terms.map fun (j, w) => (j, -w)
theorem Terms.at_negated (terms : Terms) (j) : terms.negated.at j = -terms.at j := by
  induction terms <;> simp only [negated, List.map, at_nil, at_cons] at * <;> grind

/-- The first unit of each opposite pair, if the layer is two-sided. -/
def Layer.halves (l : Layer) (n : Nat) : Option { units // l.TwoSided n units } := do
  if h : l.activation = .bidirectional then return ⟨.range l.units, .inl ⟨h, rfl⟩⟩
  let mut (units, partners) := ((#[] : Array Nat), (#[] : Array Nat))
  for u in [:l.units] do
    let (opposite, bias) := (Terms.negated (l.weights.rows.nth u), -l.bias.nth u)
    match (List.range units.size).find? fun k =>
      partners.nth k == l.units && l.bias.nth (units.nth k) == bias &&
          l.weights.rows.nth (units.nth k) == opposite with
    | some k => partners := partners.set! k u
    | none => (units, partners) := (units.push u, partners.push l.units)
  let first := units
  let second := partners
  if h : l.activation = .relu ∧ (first ++ second).toList.mergeSort = List.range l.units ∧
    second.size = first.size ∧
      ∀ k < first.size, l.bias.nth (second.nth k) = -l.bias.nth (first.nth k) ∧
        l.weights.rows.nth (second.nth k) = Terms.negated (l.weights.rows.nth (first.nth k)) then
    return ⟨first, .inr ⟨h.1, second, h.2.1 ▸ (List.mergeSort_perm ..).symm, h.2.2.1,
        fun k hk => ⟨(h.2.2.2 k hk).1, fun j _ => by
      rw [Matrix.entry_eq, Matrix.entry_eq, (h.2.2.2 k hk).2, Terms.at_negated, Rat.intCast_neg,
        Rat.mul_neg]⟩⟩⟩
  else none

/-- The units that a layer's Gram matrix is taken over. -/
def Subject.gramUnits (c : Subject) (k : Nat) : Array Nat × List (Proved c) :=
  match (c.layers.nth k).halves (c.width k) with
  | some ⟨units, h⟩ => (units, [⟨.twoSided k units, fun _ _ => h⟩])
  | none => (.range (c.layers.nth k).units, [])

/-- Proposes the reduced echelon form of (Q I), and its pivots' columns. -/
def echelon (n : Nat) (Q : Nat → Nat → Rat) : Array (Array Rat) × Array Nat := Id.run do
  let mut rows :=
    table n fun i => table (2 * n) fun j => if j < n then Q i j else if j = n + i then 1 else 0
  let mut pivots := #[]
  for j in [:n] do
    let some found := (List.range' pivots.size (n - pivots.size)).find? fun i =>
        (rows.nth i).nth j != 0
      | continue
    let pivot := (rows.nth found).map (· / (rows.nth found).nth j)
    rows := (rows.set! found (rows.nth pivots.size)).map fun row =>
      if row.nth j = 0 then row else row.zipWith (fun a b => a - row.nth j * b) pivot
    rows := rows.set! pivots.size pivot
    pivots := pivots.push j
  return (rows, pivots)

def hasRank (n : Nat) (Q : Nat → Nat → Rat) (rank : Nat) : Test (HasRank n Q rank) := do
  let (rows, pivots) := echelon n Q
  let ⟨factors⟩ ←
    need (∀ i < n, ∀ j < n, Q i j = ∑ k < rank, Q i (pivots.nth k) * (rows.nth k).nth j)
      s!"the rank is {pivots.size}"
  let ⟨identity⟩ ← each rank fun b _ => need (pivots.nth b < n ∧
    ∀ a < rank, (∑ i < n, (rows.nth a).nth (n + i) * Q i (pivots.nth b)) =
      if a = b then 1 else 0) s!"the rank is {pivots.size}"
  proved ⟨_, _, fun a i => (rows.nth a).nth (n + i),
      fun j b => if pivots.nth b = j then 1 else 0, factors, fun a ha b hb => by
    rw [← (identity b hb).2 a ha]; refine sum_ext fun i _ => ?_
    rw [sum_only (identity b hb).1 (by intro j _ ne; simp [ne.symm])]; simp⟩

def isProjector (n : Nat) (Q : Array Vec) :
    Test (∀ i < n, ∀ j < n, (∑ k < n, (Q.nth i).nth k * (Q.nth k).nth j) = (Q.nth i).nth j) :=
  let rows := Matrix.ofVecs n n Q
  each n fun i _ => do
    let ⟨h⟩ ← need (Vec.dist2 n (rows.combine n n (Q.nth i)) (Q.nth i) ≤ 0) "Q is no projector"
    proved fun j hj => eq_of_cast (K := Rat) <| by
      have := same_of_dist2 (Vec.ofRat_dist2 (K := Rat) .. ▸ cast_nonpos Rat h) j hj
      simpa +contextual [rows, hj] using this

def gram : Rule := fun {c} _ claim => do
  claim.allow "kind layer penalty projector_rank rank"
  let ⟨k, _⟩ ← claim.field "layer" (index c.layers.size)
  let n := c.width k
  let (units, sides) := c.gramUnits k
  let A := (c.layers.nth k).weights.select units
  let Q := A.inner A units.size n
  have entries (i) (hi : i < n) (j) (hj : j < n) :
      (c.layers.nth k).gram units i j = (Q.nth i).nth j :=
    eq_of_cast (K := Rat)
      (by rw [Vec.ofRat_nth, Matrix.val_inner _ _ hi hj]; simp +contextual [Layer.gram, A])
  let penalty ← claim.field "penalty" number
  let projectorRank ← claim.optional "projector_rank" (between 0 n)
  let rank ← claim.optional "rank" (between 0 n)
  let found := ∑ i < n, Vec.dist2 n (Q.nth i) (.unit n i)
  let ⟨right⟩ ← need (found = penalty) s!"the penalty is {found}"
  let ⟨ranks⟩ ← eachOf rank.toList (hasRank n fun i => (Q.nth i).nth)
  let ⟨traces⟩ ← need (∀ r ∈ projectorRank.toList, (∑ i < n, (Q.nth i).nth i) = (r : Nat))
    "the trace is not projector_rank"
  let ⟨projects⟩ ← eachOf projectorRank.toList fun _ => isProjector n Q
  let result : Proved c := ⟨.gram k units penalty projectorRank rank, fun _ _ => by
    refine ⟨eq_of_cast (K := Rat) ?_, fun r hr => ?_, fun r hr => ⟨?_, fun i hi j hj => ?_⟩⟩
    · rw [← right]; simp +contextual [found, dist2, entries, n, Vec.unit] at *
    · obtain ⟨B, C, L, R, factors, identity⟩ := ranks r (by simpa using hr)
      exact ⟨B, C, L, R, fun i hi j hj => (entries i hi j hj).trans (factors i hi j hj),
          fun a ha b hb =>
        (sum_ext fun i hi => congrArg _ (sum_ext fun j hj => by rw [entries i hi j hj])).trans
          (identity a ha b hb)⟩
    · exact (sum_ext fun i hi => entries i hi i hi).trans (traces r (by simpa using hr))
    · rw [entries i hi j hj, ← projects r (by simpa using hr) i hi j hj]
      exact sum_ext fun l hl => by rw [entries i hi l hl, entries l hl j hj]⟩
  if zero : found ≤ 0 then
    return ⟨.spectrum k units 1 1, fun K _ x => by
      have form := A.quad_inner A units.size n x
      rw [quad_congr (N := fun i j => if i = j then 1 else 0) fun i hi j hj => by
        have all := cast_nonpos K zero; simp only [found, ofRat_sum, Vec.ofRat_dist2] at all
        have := same_of_dist2 (Std.le_trans (le_sum (fun _ _ => dist2_nonneg) hi) all) j hj
        simpa [Vec.unit, hj] using this, quad_scalar,
        sum_ext (g := fun u => (c.layers.nth k).weights.apply n x (units.nth u) ^ 2) fun u hu => by
          simp [A, Matrix.apply, hu]; grind] at form
      simp only [ofRat_one]; exact ⟨Std.le_of_eq form, Std.le_of_eq form.symm⟩⟩ :: result :: sides
  else return result :: sides

def spectrum : Rule := fun {c} _ claim => do
  claim.allow "kind layer lower upper lower_witness upper_witness upper_on"
  let ⟨k, _⟩ ← claim.field "layer" (index c.layers.size)
  let (units, sides) := c.gramUnits k
  let A := (c.layers.nth k).weights.select units
  let (lower, upper) := (← claim.field "lower" number, ← claim.field "upper" number)
  require (0 ≤ lower) "lower is negative"
  let onUnits := (← claim.optional "upper_on" (oneOf [("units", ())])).isSome
  let ⟨above⟩ ← claim.field "upper_witness" (normBelow A units.size (c.width k) upper onUnits)
  let given ← claim.optional "lower_witness" (gramBeyond A units.size (c.width k) 1 lower)
  let ⟨below⟩ ← need (given.isSome ∨ lower = 0) "there is no lower_witness"
  return ⟨.spectrum k units lower upper, fun K _ x => by
    simp only
    rw [sum_ext (g := fun u => A.apply (c.width k) x u ^ 2) fun u hu => by
      simp [A, Matrix.apply, hu]]
    refine ⟨?_, above K x⟩
    rcases below with h | h
    · have := (given.get h).down K x; rw [ofRat_one] at this; grind
    · have := sum_nonneg (n := units.size) fun u _ => sq_nonneg (A.apply (c.width k) x u)
      rw [h, ofRat_zero]; grind⟩ :: sides

def change : Rule := fun {c} _ claim => do
  claim.allow "kind layer weights bound"
  let ⟨k, _⟩ ← claim.field "layer" (index c.layers.size)
  let earlier ← claim.field "weights" (rows (c.width k) none)
  let bound ← claim.field "bound" number
  require (earlier.rows.size ≤ (c.layers.nth k).units) "there are more rows than the layer has"
  let ⟨h⟩ ← need (0 ≤ bound ∧ (∑ i < earlier.rows.size,
    Vec.dist2 (c.width k) (earlier.dense (c.width k) i)
      ((c.layers.nth k).weights.dense (c.width k) i)) ≤ bound ^ 2) "the change is larger"
  return [⟨.change k earlier bound, fun K _ => ⟨h.1, by
    simpa [dist2_congr (earlier.same_dense _ _) ((c.layers.nth k).weights.same_dense _ _)] using
      cast_le K h.2⟩⟩]

end Hullproof
