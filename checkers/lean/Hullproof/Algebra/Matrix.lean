import Hullproof.Algebra.Vec
/-! Products with sparse matrices. -/
namespace Hullproof
variable {K : Type} [OrderedField K]

abbrev Terms := List (Nat × Int)
def Terms.at (terms : Terms) (j : Nat) : Int :=
  (terms.map fun term => if term.1 = j then term.2 else 0).sum
@[simp] theorem Terms.at_nil (j) : Terms.at [] j = 0 := rfl
@[simp] theorem Terms.at_cons (t terms j) :
    Terms.at (t :: terms) j = (if t.1 = j then t.2 else 0) + Terms.at terms j := rfl
theorem Matrix.entry_eq (A : Matrix) (i j) : A.entry i j = A.scale * Terms.at (A.rows.nth i) j :=
  rfl
@[simp] theorem Matrix.ofRat_entry (A : Matrix) (i j) : (⟦A.entry i j⟧ : K) = A.row i j := rfl

def Terms.dot (n : Nat) (x : Array Int) : Terms → Int64 → Int → Int
  | [], short, long => short.toInt + long
  | (j, w) :: rest, short, long =>
    accumulate w (if j < n then x.nth j else 0) short long (dot n x rest)
theorem Terms.dot_spec (n x) (terms : Terms) (short long) (room : HasRoom short) :
    (terms.dot n x short long : Rat) =
      (short.toInt + long : Int) + ∑ j < n, (terms.at j : Rat) * x.nth j := by
  induction terms generalizing short long with
  | nil => simp [Terms.dot, Rat.add_zero]
  | cons t rest ih =>
    have : (∑ j < n, (Terms.at (t :: rest) j : Rat) * x.nth j) = ∑ j < n,
        ((if t.1 = j then (t.2 : Rat) * x.nth j else 0) + (Terms.at rest j : Rat) * x.nth j) :=
      sum_ext fun j _ => by simp only [Terms.at_cons]; split <;> simp <;> grind
    obtain ⟨short', long', room', next, value⟩ :=
      accumulate_spec t.2 (if t.1 < n then x.nth t.1 else 0) long room (Terms.dot n x rest)
    rw [this, sum_add, sum_single, Terms.dot, next, ih _ _ room', value,
      Rat.intCast_add _ (t.2 * _), Rat.add_assoc]
    split <;> simp

/-- Row `i` times `x`. -/
def Matrix.dot (A : Matrix) (n : Nat) (x : Vec) (i : Nat) : Rat :=
  A.scale * x.scale * Terms.dot n x.integers (A.rows.nth i) 0 0
@[simp] theorem Matrix.ofRat_dot (A : Matrix) (n x i) :
    (⟦A.dot n x i⟧ : K) = A.apply n x.val i := by
  have : A.dot n x i = ∑ j < n, A.entry i j * x.nth j := by
    rw [Matrix.dot, Terms.dot_spec _ _ _ _ _ (by decide), show (0 : Int64).toInt + 0 = 0 from rfl,
      Rat.intCast_zero, Rat.zero_add, mul_sum]
    exact sum_ext fun j _ => by simp only [entry_eq, Vec.nth]; grind
  simp [this, Matrix.apply, Hullproof.dot]
/-- The first `m` rows times `x`. -/
def Matrix.mul (A : Matrix) (m n : Nat) (x : Vec) : Vec :=
  ⟨table m fun i => Terms.dot n x.integers (A.rows.nth i) 0 0, A.scale * x.scale⟩
@[simp] theorem Matrix.val_mul (A : Matrix) {m i} (n x) (h : i < m) :
    (A.mul m n x).val (K := K) i = A.apply n x.val i := by
  rw [← ofRat_dot]; simp only [Vec.val, Vec.nth, mul, nth_table _ h, dot]

def Terms.scatter (factor : Int) : Terms → Array Int → Array Int
  | [], total => total
  | (j, w) :: rest, total => scatter factor rest (total.modify j (· + factor * w))
theorem Terms.scatter_spec (factor) (terms : Terms) (total) :
    (terms.scatter factor total).size = total.size ∧
    ∀ j < total.size, (terms.scatter factor total).nth j = total.nth j + factor * terms.at j := by
  induction terms generalizing total with
  | nil => simp [Terms.scatter]
  | cons t rest ih =>
    have := ih (total.modify t.1 (· + factor * t.2))
    simp only [Array.size_modify, nth_modify] at this
    refine ⟨this.1, fun j hj => ?_⟩
    rw [Terms.scatter, this.2 j hj, Terms.at_cons]; split <;> split <;> grind
/-- `scatter` with the factor 1. It copies no long integer. -/
def Terms.place : Terms → Array Int → Array Int
  | [], total => total
  | (j, w) :: rest, total => place rest (total.modify j fun a => if a = 0 then w else a + w)
theorem Terms.place_eq (terms : Terms) (total) : terms.place total = terms.scatter 1 total := by
  induction terms generalizing total with
  | nil => rfl
  | cons t rest ih => rw [place, scatter, ih]; congr 2; funext a; omega
/-- The first `n` entries, with their zeros. -/
def Terms.dense (terms : Terms) (n : Nat) : Array Int := terms.place (.replicate n 0)
theorem Terms.nth_dense (terms : Terms) {n j} (hj : j < n) :
    (terms.dense n).nth j = terms.at j := by
  rw [Terms.dense, place_eq, (Terms.scatter_spec ..).2 j (by simpa)]; simp [nth_eq, hj]

/-- The sum of `weights`ₖ times row `index k`. -/
@[specialize] def Matrix.combine (A : Matrix) (m n : Nat) (weights : Vec)
    (index : Nat → Nat := id) : Vec :=
  ⟨m.fold (init := Array.replicate n 0) fun k _ total =>
    let factor := weights.integers.nth k
    if factor = 0 then total else Terms.scatter factor (A.rows.nth (index k)) total,
      A.scale * weights.scale⟩
@[simp] theorem Matrix.val_combine (A : Matrix) {n j} (m w index) (h : j < n) :
    (A.combine m n w index).val (K := K) j = ∑ k < m, w.val k * A.row (index k) j := by
  have : (A.combine m n w index).integers.size = n ∧
      (A.combine m n w index).nth j = ∑ k < m, w.nth k * A.entry (index k) j := by
    induction m with
    | zero => simp [combine, Vec.nth, nth_eq, h]
    | succ m ih =>
      simp only [combine, Vec.nth, Nat.fold_succ, sum_succ] at ih ⊢
      rw [← ih.2]; split
      · rename_i zero; simp only [zero, Rat.intCast_zero]; grind
      · rw [(Terms.scatter_spec ..).1, (Terms.scatter_spec ..).2 j (by omega), entry_eq]
        simp only [Rat.intCast_add, Rat.intCast_mul]; grind
  rw [Vec.val, this.2]; simp

/-- Row `i`, with its zeros. -/
def Matrix.dense (A : Matrix) (n i : Nat) : Vec := ⟨Terms.dense (A.rows.nth i) n, A.scale⟩
@[simp] theorem Matrix.val_dense (A : Matrix) {n j} (i) (h : j < n) :
    (A.dense n i).val (K := K) j = A.row i j := by
  rw [dense, Vec.val, Vec.nth, Terms.nth_dense _ h]; rfl
theorem Matrix.same_dense (A : Matrix) (n i) : Same (K := K) n (A.dense n i).val (A.row i) :=
  fun _ => A.val_dense i

/-- The entries below `n` that are not 0, before the `later` ones. -/
@[specialize] def Terms.gather (f : Nat → Int) : Nat → Terms → Terms
  | 0, later => later
  | j + 1, later => let a := f j; gather f j (if a = 0 then later else (j, a) :: later)
theorem Terms.at_gather (f n later j) :
    (Terms.gather f n later).at j = (if j < n then f j else 0) + later.at j := by
  induction n generalizing later with
  | zero => simp [gather]
  | succ n ih => rw [gather, ih]; by_cases h : f n = 0 <;> simp [h] <;> grind
def Matrix.ofVecs (m n : Nat) (rows : Array Vec) : Matrix :=
  let scales := Vec.table m fun i => (rows.nth i).scale
  ⟨table m fun i =>
    let factor := scales.integers.nth i; let row := (rows.nth i).integers
    Terms.gather (fun j => if row.nth j = 0 then 0 else factor * row.nth j) n [], scales.scale⟩
@[simp] theorem Matrix.row_ofVecs {m n i j} (rows) (hi : i < m) (hj : j < n) :
    (Matrix.ofVecs m n rows).row (K := K) i j = (rows.nth i).val j := by
  have := Vec.nth_of (table m fun i => (rows.nth i).scale) i
  rw [Matrix.row, Vec.val]; congr 1
  simp only [entry_eq, ofVecs, Vec.table, nth_table _ hi, Terms.at_gather, Vec.nth, hj,
    if_true] at *
  split <;> simp [*] <;> grind

def Terms.spread (i : Nat) : Terms → Array Terms → Array Terms
  | [], columns => columns
  | (j, w) :: rest, columns => spread i rest (columns.modify j ((i, w) :: ·))
theorem Terms.spread_spec (i) (terms : Terms) (columns) :
    (terms.spread i columns).size = columns.size ∧
    ∀ j < columns.size, ∀ k, ((terms.spread i columns).nth j).at k = (columns.nth j).at k +
        if i = k then terms.at j else 0 := by
  induction terms generalizing columns with
  | nil => simp [spread]
  | cons t rest ih =>
    have := ih (columns.modify t.1 ((i, t.2) :: ·))
    simp only [Array.size_modify, nth_modify] at this
    refine ⟨this.1, fun j hj k => ?_⟩
    rw [spread, this.2 j hj]; split <;> simp only [Terms.at_cons] <;> grind
def Matrix.transpose (A : Matrix) (m n : Nat) : Matrix :=
  ⟨m.fold (init := Array.replicate n []) fun i _ => Terms.spread i (A.rows.nth i), A.scale⟩
@[simp] theorem Matrix.row_transpose (A : Matrix) {m n i j} (hj : j < n) (hi : i < m) :
    (A.transpose m n).row (K := K) j i = A.row i j := by
  have all (m : Nat) : (A.transpose m n).rows.size = n ∧
      Terms.at ((A.transpose m n).rows.nth j) i =
          if i < m then Terms.at (A.rows.nth i) j else 0 := by
    clear hi
    induction m with
    | zero => simp [transpose, nth_eq, hj]
    | succ m ih =>
      simp only [transpose, Nat.fold_succ] at ih ⊢
      rw [(Terms.spread_spec ..).1, (Terms.spread_spec ..).2 j (by omega)]; grind
  rw [row, row, entry_eq, entry_eq, (all m).2, if_pos hi]; rfl

/-- The rows `index 0`, `index 1`, … -/
def Matrix.select (A : Matrix) (index : Array Nat) : Matrix :=
  ⟨table index.size fun k => A.rows.nth (index.nth k), A.scale⟩
@[simp] theorem Matrix.row_select (A : Matrix) {index k} (h : k < index.size) :
    (A.select index).row (K := K) k = A.row (index.nth k) := by
  funext j; simp only [row, entry, select, nth_table _ h]

theorem Matrix.apply_congr (A : Matrix) {n} {x y : Nat → K} (h : Same n x y) (i) :
    A.apply n x i = A.apply n y i :=
  dot_congr .rfl h

@[simp] theorem Operand.source_of (source weights) : (Operand.of source weights).source = source :=
  rfl
@[simp] theorem Operand.weights_of (source weights) :
    (Operand.of source weights).weights = weights := rfl

end Hullproof
