import Hullproof.Pairs.Slopes
/-! The changes of a node as linear forms. Their variables are `base` numbers that give the change
of the input, and then what each loose term adds to its middle slope. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {g : Graph}

def Vec.addUp (n count : Nat) (f : Nat → Vec) : Vec :=
  count.fold (init := ⟨#[], 1⟩) fun k _ total => .mix n 1 total 1 (f k)
theorem Vec.dot_empty (n) (x : Nat → K) : Hullproof.dot n (Vec.val ⟨#[], 1⟩) x = 0 :=
  sum_eq_zero fun _ _ => by simp [Vec.val, Vec.nth, nth_eq]; grind
theorem Vec.dot_addUp (n count f) (x : Nat → K) :
    Hullproof.dot n (Vec.addUp n count f).val x = ∑ k < count, Hullproof.dot n (f k).val x := by
  induction count with
  | zero => exact dot_empty ..
  | succ count ih =>
    rw [sum_succ, ← ih]; simp [addUp, dot_mix, Lean.Grind.Semiring.one_mul]

/-- Term `index` of value `unit` in step `step`, which reads the node `source`. -/
structure Loose where (step unit index source : Nat) (term : Term)
deriving Inhabited
def Term.middle (t : Term) : Rat := (t.ends.1 + t.ends.2) / 2
def Term.radius (t : Term) : Rat := t.ends.2 - t.middle
theorem Term.near {t : Term} {s : K} (h : ⟦t.ends.1⟧ ≤ s ∧ s ≤ ⟦t.ends.2⟧) :
    Near s ⟦t.middle⟧ ⟦t.radius⟧ := by
  have twice := cast_eq K (show t.middle + t.middle = t.ends.1 + t.ends.2 by unfold middle; grind)
  simp only [radius, ofRat_add, ofRat_sub, Near] at *; grind
theorem near_zero {a b c : K} (h : Near a b c) : Near (a - b) 0 c := by unfold Near at *; grind
deriving instance DecidableEq for Term, Loose

structure Variables (g : Graph) where
  (steps : Array Step) (last base : Nat) (loose : Array Loose)
  /-- The change of each input, on the first variables. -/
  basis : Nat → Nat → Rat
abbrev Variables.size (L : Variables g) : Nat := L.base + L.loose.size

structure Variables.Solution (L : Variables g) where
  K : Type
  [field : OrderedField K]
  (Δ : Nat → Nat → K) (σ : Nat → Nat → Nat → K) (ξ : Nat → K)
  explained : Explain L.steps g L.last Δ σ
  input : ∀ j < g.width 0, Δ 0 j = ∑ a < L.base, ⟦L.basis j a⟧ * ξ a
  rest : ∀ q < L.loose.size, let o := L.loose.nth q
    ξ (L.base + q) = (σ o.step o.unit o.index - ⟦o.term.middle⟧) * o.term.moved (Δ o.source)
attribute [instance] Variables.Solution.field

namespace Variables
variable (L : Variables g)
def Gives (row : Vec) (value : (s : L.Solution) → s.K) : Prop :=
  ∀ s : L.Solution, value s = dot L.size row.val s.ξ
/-- The rows of the first nodes. -/
abbrev Rows (count : Nat) := { rows : Array (Array Vec) // rows.size = count ∧
  ∀ u < count, ∀ j < g.width u, L.Gives ((rows.nth u).nth j) (·.Δ u j) }

def moved {count} (rows : L.Rows count) (source : Nat) (t : Term) :
    Check { row : Vec // L.Gives row fun s => t.moved (s.Δ source) } := do
  let ⟨h⟩ ← need (source < count ∧ t.plus < g.width source ∧ ∀ j ∈ t.minus, j < g.width source)
    "a term does not fit its source"
  let read := rows.1.nth source
  match e : t.minus with
  | none => return ⟨read.nth t.plus, fun s => by
    rw [← rows.2.2 _ h.1 _ h.2.1 s]; simp only [Term.moved, e, Option.elim]; clear h; grind⟩
  | some j => return ⟨.mix L.size 1 (read.nth t.plus) (-1) (read.nth j), fun s => by
    rw [Vec.dot_mix, ← rows.2.2 _ h.1 _ h.2.1 s, ← rows.2.2 _ h.1 _ (h.2.2 j e) s]
    simp only [Term.moved, e, Option.elim, ofRat_neg, ofRat_one]; clear h; grind⟩

def sumRows {u} (rows : L.Rows (u + 1)) (node : Affine) :
    Check { own : Array Vec // ∀ i < g.width (u + 1),
      L.Gives (own.nth i) fun s => linearPart g node s.Δ i } := do
  let ⟨before⟩ ← need (node.Before (u + 1)) "a node reads a later one"
  let read := table node.operands.size fun k => let source := (node.operands.nth k).source
    Matrix.ofVecs (g.width source) L.size (rows.1.nth source)
  return ⟨table (g.width (u + 1)) fun i => .addUp L.size node.operands.size fun k =>
    let n := g.width (node.operands.nth k).source
    (read.nth k).combine n L.size ((node.operands.nth k).weights.dense n i), fun i hi s => by
    rw [nth_table _ hi, Vec.dot_addUp]; refine sum_ext fun k hk => ?_
    rw [dot_comm, dot_congr .rfl fun _ hj => Matrix.val_combine _ _ _ _ hj, dot_sum]
    refine sum_ext fun j hj => ?_
    rw [Matrix.val_dense _ _ hj, dot_comm, show s.Δ _ j = _ from rows.2.2 _ (before k hk) j hj s]
    simp only [read, nth_table _ hk, id]
    rw [dot_congr (fun a ha => Matrix.row_ofVecs _ hj ha) .rfl]⟩

def termRow {u} (rows : L.Rows (u + 1)) (o : Loose) :
    Check { row : Vec // ∀ s : L.Solution,
      ⟦o.term.ends.1⟧ ≤ s.σ o.step o.unit o.index ∧ s.σ o.step o.unit o.index ≤ ⟦o.term.ends.2⟧ →
      s.σ o.step o.unit o.index * o.term.moved (s.Δ o.source) = dot L.size row.val s.ξ } := do
  let ⟨row, h⟩ ← L.moved rows o.source o.term
  let q := L.loose.idxOf o
  if listed : q < L.loose.size ∧ L.loose.nth q = o then
    return ⟨.mix L.size o.term.middle row 1 (.unit L.size (L.base + q)), fun s _ => by
      have rest := s.rest q listed.1; simp only [listed.2] at rest
      rw [Vec.dot_mix, Vec.dot_unit (by have := listed.1; simp only [size]; omega), ← h s, rest,
        ofRat_one]
      clear rest h listed; grind⟩
  else
    let ⟨one⟩ ← need (o.term.ends.1 = o.term.ends.2) "a place has more than one slope"
    return ⟨⟨row.integers, o.term.ends.1 * row.scale⟩, fun s between => by
      rw [Std.le_antisymm (one ▸ between.2) between.1, show o.term.moved _ = _ from h s, dot, dot,
        mul_sum]
      exact sum_ext fun j _ => by
        simp only [Vec.val, Vec.nth, ofRat_mul]; clear h between listed one; grind⟩

def nextRows {u} (hu : u < L.last) (rows : L.Rows (u + 1)) :
    Check { own : Array Vec // ∀ i < g.width (u + 1), L.Gives (own.nth i) (·.Δ (u + 1) i) } :=
  match e : L.steps.nth u with
  | .sums node => do
    let ⟨own, h⟩ ← L.sumRows rows node
    return ⟨own, fun i hi s => by
      have explained := s.explained u hu; rw [e] at explained
      exact (explained i hi).trans (h i hi s)⟩
  | .slopes source terms => do
    let ⟨own, _, h⟩ ← collect (g.width (u + 1)) (P := fun i row => L.Gives row (·.Δ (u + 1) i))
        fun i hi => do
      have adds (s : L.Solution) :
          Term.AddUp (terms.nth i) (s.Δ source) (s.σ u i) (s.Δ (u + 1) i) :=
        (e ▸ s.explained u hu : (Step.slopes source terms).Explains ..) i hi
      let ⟨parts, _, h⟩ ← collect (terms.nth i).size (P := fun k row =>
          L.Gives row fun s => s.σ u i k * ((terms.nth i).nth k).moved (s.Δ source)) fun k hk => do
        let ⟨row, h⟩ ← L.termRow rows ⟨u, i, k, source, (terms.nth i).nth k⟩
        return ⟨row, fun s => h s ((adds s).1 k hk)⟩
      return ⟨.addUp L.size (terms.nth i).size parts.nth, fun s => by
        rw [Vec.dot_addUp]; exact (adds s).2.trans (sum_ext fun k hk => h k hk s)⟩
    return ⟨own, h⟩

def allRows : Check (L.Rows (L.last + 1)) :=
  let first := table (g.width 0) fun j =>
    Vec.table L.size fun a => if a < L.base then L.basis j a else 0
  loop L.last (fun u (rows : Array (Array Vec)) => rows.size = u + 1 ∧
      ∀ v < u + 1, ∀ j < g.width v, L.Gives ((rows.nth v).nth j) (·.Δ v j))
    ⟨#[first], rfl, fun v hv j hj s => by
      obtain rfl : v = 0 := by omega
      rw [show #[first].nth 0 = first from rfl, nth_table _ hj]
      refine (s.input j hj).trans (.symm ?_)
      rw [dot, sum_append, sum_eq_zero (n := L.loose.size) fun q hq => by
        rw [Vec.val_table _ (by simp only [size]; omega), if_neg (by omega), ofRat_zero]; grind,
        Lean.Grind.Semiring.add_zero]
      exact sum_ext fun a ha => by rw [Vec.val_table _ (by simp only [size]; omega), if_pos ha]⟩
    fun u hu rows => do
      let ⟨own, h⟩ ← L.nextRows hu rows
      return ⟨rows.1.push own, by simp [rows.2.1], fun v hv => by
        rw [nth_push, rows.2.1]; split
        · subst v; exact h
        · exact rows.2.2 v (by omega)⟩
end Variables

structure Changes where (base : Nat) (inputs changes limits : Array Vec)
abbrev Changes.size (M : Changes) : Nat := M.base + M.limits.size
/-- The variables `ξ` give these changes of the input and of the node, and keep to their limits. -/
structure Changes.Fits (M : Changes) (n m : Nat) (Δx Δz ξ : Nat → K) : Prop where
  inputs : ∀ j < n, Δx j = dot M.size (M.inputs.nth j).val ξ
  changes : ∀ i < m, Δz i = dot M.size (M.changes.nth i).val ξ
  limits : ∀ q < M.limits.size, mag (ξ (M.base + q)) ≤ mag (dot M.size (M.limits.nth q).val ξ)

def looseTerms (steps : Array Step) (places : List (Nat × Nat)) : Array Loose := Id.run do
  let mut found := #[]
  for step in steps, u in [:steps.size] do
    let .slopes source terms := step | continue
    let own := places.filterMap fun (v, place) => if v = u + 1 then some place else none
    for ofValue in terms, i in [:terms.size] do
      for term in ofValue, k in [:ofValue.size] do
        if term.place ∈ own then found := found.push ⟨u, i, k, source, term⟩
  return found

/-- The limits come in the order of the `places`. -/
def modelOf (g : Graph) (steps : Array Step) (places : List (Nat × Nat)) (last base : Nat)
    (basis : Nat → Nat → Rat) :
    Check { M : Changes // M.base = base ∧ ∀ (K : Type) [OrderedField K] (Δ σ) (θ : Nat → K),
      Explain steps g last Δ σ → (∀ j < g.width 0, Δ 0 j = ∑ a < base, ⟦basis j a⟧ * θ a) →
      ∃ ξ, Same base ξ θ ∧ M.Fits (g.width 0) (g.width last) (Δ 0) (Δ last) ξ } := do
  let L : Variables g := ⟨steps, last, base, looseTerms steps places, basis⟩
  let rows ← L.allRows
  let ⟨limits, count, h⟩ ← collect L.loose.size (P := fun q (row : Vec) => ∀ s : L.Solution,
      mag (s.ξ (L.base + q)) ≤ mag (dot L.size row.val s.ξ)) fun q hq => do
    let o := L.loose.nth q
    let ⟨row, h⟩ ← L.moved rows o.source o.term
    match e : steps.nth o.step with
    | .sums _ => throw "a loose place has no term"
    | .slopes _ terms =>
      let ⟨known⟩ ← need (o.step < last ∧ o.unit < g.width (o.step + 1) ∧
        o.index < (terms.nth o.unit).size ∧ (terms.nth o.unit).nth o.index = o.term)
        "a loose place has no term"
      return ⟨.mix L.size o.term.radius row 0 row, fun s => by
        have explained : (steps.nth o.step).Explains .. := s.explained o.step known.1
        rw [e] at explained
        have near := Term.near (known.2.2.2 ▸ (explained _ known.2.1).1 _ known.2.2.1)
        rw [show s.ξ _ = _ from s.rest q hq, Vec.dot_mix, ofRat_zero, Lean.Grind.Semiring.zero_mul,
          Lean.Grind.Semiring.add_zero, ← h s, mag_mul, mag_mul, mag_of_nonneg near.nonneg]
        exact mul_le_mul_right (mag_nonneg _) (mag_le.2 (near_zero near))⟩
  return ⟨⟨base, rows.1.nth 0, rows.1.nth last, limits⟩, rfl, fun K _ Δ σ θ explained input => by
    let ξ a := if a < base then θ a else let o := L.loose.nth (a - base)
      (σ o.step o.unit o.index - ⟦o.term.middle⟧) * o.term.moved (Δ o.source)
    let s : L.Solution := ⟨K, Δ, σ, ξ, explained,
      fun j hj => (input j hj).trans (sum_ext fun a ha => by simp only [ξ, if_pos ha]; rfl),
      fun q _ => by simp only [ξ, L, if_neg (Nat.not_lt.2 (Nat.le_add_right ..)),
        Nat.add_sub_cancel_left]⟩
    refine ⟨ξ, fun a ha => if_pos ha, ?_, ?_, ?_⟩ <;> simp only [Changes.size, count]
    · exact fun j hj => rows.2.2 0 (Nat.succ_pos _) j hj s
    · exact fun i hi => rows.2.2 last (Nat.lt_succ_self _) i hi s
    · exact fun q hq => h q hq s⟩

end Hullproof
