import Hullproof.Rules.Given
/-! A claim's `precision`, and the tests that the model of a float run applies in it. They read a
convolution's filters, and do not unroll it. -/
namespace Hullproof
open Json
variable {c : Subject}

def Matrix.fits (A : Matrix) (p : Precision) :
    Test (∀ row ∈ A.rows, ∀ term ∈ row, (A.scale * term.2).abs < p.huge) := do
  let most := A.rows.foldl (List.foldl fun (most : Nat) term => max most term.2.natAbs) 0
  let ⟨h⟩ ← need ((∀ row ∈ A.rows, ∀ term ∈ row, term.2.natAbs ≤ most) ∧
    A.scale.abs * (most : Int) < p.huge) "a weight may overflow"
  proved fun row inside term member => by
    rw [abs_mul, abs_intCast]
    exact Std.lt_of_le_of_lt (mul_le_mul Rat.abs_nonneg
      (Rat.intCast_le_intCast.2 (Int.ofNat_le.2 (h.1 row inside term member)))) h.2

@[inline] def Graph.eachSum (g : Graph) {P : Nat → Affine → Prop}
    (test : ∀ v sums, Test (P v sums)) :
    Test (∀ v < g.size, ∀ sums ∈ (g.nth v).affine?, P v sums) :=
  each g.size fun v _ => match (g.nth v).affine? with
    | none => proved nofun
    | some sums => do let ⟨h⟩ ← test v sums; proved fun _ e => Option.some.inj e ▸ h

def Graph.suits (g : Graph) (p : Precision) : Test (g.Suits p) := g.eachSum fun _ sums => do
  let ⟨given⟩ ← need (sums.roundings ≠ none) "an affine node has no roundings"
  if exact : sums.roundings = some 0 then proved ⟨given, absurd exact⟩ else
  let ⟨h⟩ ← eachOf sums.operands.toList (·.stored.fits p)
  proved ⟨given, fun _ a ha => h a (Array.mem_toList_iff.2 ha)⟩

def Subject.readPrecision (c : Subject) (claim : Json) :
    Check { p : Option Precision // ∀ q ∈ p, c.graph.Suits q } := do
  c.needNetwork
  let some p ← claim.optional "precision" precision | return ⟨none, nofun⟩
  let ⟨h⟩ ← c.graph.suits p
  return ⟨some p, fun _ e => Option.some.inj e ▸ h⟩

def Matrix.longest (A : Matrix) : { most // ∀ i, (A.rows.nth i).length ≤ most } :=
  greatestOf A.rows List.length

/-- A row of a convolution has some of the weights of one filter. -/
theorem Operand.length_le (a : Operand) (i) :
    (a.weights.rows.nth i).length ≤ a.stored.longest.1 := by
  refine match e : a.convolution with
    | none => by rw [show a.stored = a.weights by simp [stored, e]]; exact a.weights.longest.2 i
    | some ⟨c, same⟩ => ?_
  rw [show a.stored = c.filters by simp [stored, e], weights, same, nth_eq]
  simp only [Convolution.matrix, Array.getElem?_ofFn]; split
  · exact Nat.le_trans (List.length_filterMap_le ..) (c.filters.longest.2 _)
  · exact Nat.zero_le _

def Affine.mostTerms (node : Affine) : Nat := (node.operands.toList.map (·.stored.longest.1)).sum
theorem Affine.length_terms (node : Affine) (reach i) :
    (node.terms reach i).length ≤ node.mostTerms := by
  unfold terms mostTerms
  induction node.operands.toList with
  | nil => exact Nat.le_refl _
  | cons a rest ih =>
    rw [List.flatMap_cons, List.length_append]
    exact Nat.add_le_add (Nat.le_trans (List.length_filter_le ..) (by simpa using a.length_le i)) ih

def Graph.short (g : Graph) (p : Precision) : Test (g.Short p) := g.eachSum fun v sums =>
  if few : 2 * (sums.roundings.getD 0 + sums.mostTerms) ≤ 2 ^ p.digits then
    proved fun _ i _ => by have := sums.length_terms (fun _ _ => 0) i; omega
  else need _ s!"a sum of node {v} is too long"

/-- The model applies on each domain that lies within a box of the precision's range, once its runs
are known to have room. -/
abbrev Coverage (c : Subject) (p : Option Precision) :=
  ∀ {d : Domain} {lower upper : Array Rat},
    (∀ (K : Type) [OrderedField K] (x : Nat → K), d.Has c x →
      InBox (c.graph.width 0) lower upper x) →
    Test (∀ (K : Type) [OrderedField K], (∀ z : Nat → Nat → K, c.graph.IsRun p z → d.Has c (z 0) →
      ∀ v < c.graph.size, 0 < v → ∀ q ∈ p, c.graph.HasRoom q z v) → ∀ q ∈ p, d.Covered K c q)

def Subject.coverage (c : Subject) :
    (p : Option Precision) → (∀ q ∈ p, c.graph.Suits q) → Check (Coverage c p)
  | none, _ => return fun _ => proved fun _ _ _ => nofun
  | some p, suits => do
    let ⟨short⟩ ← c.graph.short p
    let huge := p.huge
    return fun {_ lower upper} inBox => do
      let ⟨small⟩ ← need (∀ j < c.graph.width 0, max (lower.nth j).abs (upper.nth j).abs < huge)
        "an input may overflow"
      proved fun K _ room _ e => Option.some.inj e ▸ ⟨suits p rfl, short, fun x has j hj =>
        ⟨_, small j hj, by
          have := inBox K x has j hj; have := max_cases K (lower.nth j).abs (upper.nth j).abs
          have := abs_cases K (lower.nth j); have := abs_cases K (upper.nth j)
          unfold Near; clear small inBox has suits short e room; grind⟩,
        fun z isRun has v below pos => room z isRun has v below pos p rfl⟩

end Hullproof
