import Hullproof.Algebra.Matrix
/-! A matrix times many vectors. An operation on a long integer costs an allocation, whatever its
length, so two vectors x and y are multiplied as the one vector x + 2H · y, and the products are
parted afterwards. -/
namespace Hullproof

def Terms.plainDot (n : Nat) (x : Nat → Int) (terms : Terms) : Int :=
  (terms.map fun t => t.2 * if t.1 < n then x t.1 else 0).sum
theorem Terms.dot_plain (n x) (terms : Terms) : terms.dot n x 0 0 = terms.plainDot n x.nth := by
  have all (short long) (room : HasRoom short) :
      terms.dot n x short long = short.toInt + long + terms.plainDot n x.nth := by
    induction terms generalizing short long with
    | nil => simp [dot, plainDot]
    | cons t rest ih =>
      obtain ⟨short', long', room', next, value⟩ :=
        accumulate_spec t.2 (if t.1 < n then x.nth t.1 else 0) long room (dot n x rest)
      rw [dot, next, ih _ _ room', value, Int.add_assoc]; rfl
  simpa using all 0 0 (by decide)
theorem Terms.plainDot_mix {n} {x y z : Nat → Int} (s : Int) (h : ∀ j < n, z j = x j + s * y j)
    (terms : Terms) :
    terms.plainDot n z = terms.plainDot n x + s * terms.plainDot n y := by
  induction terms with
  | nil => simp [plainDot]
  | cons t rest ih => have := h t.1; simp only [plainDot, List.map_cons,
      List.sum_cons] at *; clear h; split <;> grind
def Terms.weight (terms : Terms) : Nat := (terms.map (·.2.natAbs)).sum
theorem Terms.plainDot_le {n most} {x : Nat → Int} (h : ∀ j < n, (x j).natAbs ≤ most)
    (terms : Terms) : (terms.plainDot n x).natAbs ≤ terms.weight * most := by
  induction terms with
  | nil => simp [plainDot]
  | cons t rest ih =>
    simp only [plainDot, weight, List.map_cons, List.sum_cons, Nat.add_mul] at *
    refine Nat.le_trans (Int.natAbs_add_le ..) (Nat.add_le_add ?_ ih)
    rw [Int.natAbs_mul]; exact Nat.mul_le_mul_left _ (by split; exact h _ ‹_›; simp)

@[specialize] def greatest (n : Nat) (f : Nat → Nat) : { most // ∀ i < n, f i ≤ most } :=
  ⟨n.fold (fun i _ most => max most (f i)) 0, by induction n <;> grind [Nat.fold_succ]⟩

/-- The integers of A times each of `count` vectors, which are packed in pairs up to `levels`
times. -/
def Matrix.packed (A : Matrix) (m n : Nat)
    (weight : { most // ∀ i < m, Terms.weight (A.rows.nth i) ≤ most }) (levels count : Nat)
    (xs : Array (Array Int)) :
    { ys : Array (Array Int) // ∀ p < count, ∀ i < m,
        (ys.nth p).nth i = Terms.plainDot n (xs.nth p).nth (A.rows.nth i) } :=
  if plain : levels = 0 ∨ count < 2 then
    ⟨table count fun p => table m fun i => Terms.dot n (xs.nth p) (A.rows.nth i) 0 0,
      fun p hp i hi => by simp [hp, hi, Terms.dot_plain]⟩
  else
    let half := (count + 1) / 2
    let ⟨most, small⟩ := greatest count fun p => (greatest n fun j => ((xs.nth p).nth j).natAbs).1
    let H : Int := (weight.1 * most + 1 : Nat)
    let twice := 2 * H
    let ⟨both, products⟩ := A.packed m n weight (levels - 1) half (table half fun p =>
      table n fun j => (xs.nth p).nth j + twice * (xs.nth (half + p)).nth j)
    let high := table half fun p => table m fun i => ((both.nth p).nth i + H) / twice
    ⟨table count fun p => if p < half then table m fun i => (both.nth p).nth i - twice * (high.nth
        p).nth i else high.nth (p - half), by
      have sums (p) (hp : p < half) (i) (hi : i < m) := (products p hp i hi).trans
        (Terms.plainDot_mix (x := (xs.nth p).nth)
          (y := (xs.nth (half + p)).nth) twice (fun j hj => by simp [hp, hj]) _)
      have parted (p) (hp : p < half) (i) (hi : i < m) :
          (high.nth p).nth i = Terms.plainDot n (xs.nth (half + p)).nth (A.rows.nth i) := by
        have low :=
          Nat.le_trans (Terms.plainDot_le (fun j hj =>
            Nat.le_trans ((greatest n fun j => ((xs.nth p).nth j).natAbs).2 j hj)
              (small p (by omega))) (A.rows.nth i))
          (Nat.mul_le_mul_right most (weight.2 i hi))
        simp only [high, nth_table _ hp, nth_table _ hi, sums p hp i hi]
        rw [Int.add_right_comm, Int.add_mul_ediv_left _ _ (by omega),
          Int.ediv_eq_zero_of_lt (by omega) (by omega), Int.zero_add]
      intro p hp i hi; rw [nth_table _ hp]; split
      · rw [nth_table _ hi, parted p ‹_› i hi, sums p ‹_› i hi, Int.add_sub_cancel]
      · rw [parted _ (by omega) i hi, show half + (p - half) = p by omega]⟩

def Matrix.timesAll (A : Matrix) (m n count : Nat) (xs : Array (Array Int)) :
    { ys : Array (Array Int) // ∀ p < count, ∀ i < m, (ys.nth p).nth i = Terms.dot n (xs.nth p)
        (A.rows.nth i) 0 0 } :=
  let short := A.rows.all (·.all (·.2.natAbs < 2 ^ 31)) && xs.all (·.all (·.natAbs < 2 ^ 31))
  let ⟨ys, h⟩ := A.packed m n (greatest m _) (if short then 0 else 6) count xs
  ⟨ys, by simpa only [Terms.dot_plain] using h⟩

end Hullproof
