import Hullproof.Algebra.Lanes
import Hullproof.Algebra.Matrix
/-! A matrix times many vectors. The vectors are taken in blocks, and within a block each coordinate
is one long integer with a lane for each vector. -/
namespace Hullproof
open Lanes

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
theorem Terms.plainDot_joined {n bits start size} {x : Nat → Int} {f : Nat → Nat → Int}
    (h : ∀ j < n, x j = joined bits (f · j) start size) (terms : Terms) :
    terms.plainDot n x = joined bits (fun p => terms.plainDot n (f p)) start size := by
  have zero : joined bits (fun _ => 0) start size = 0 := by rw [joined_const, Int.zero_mul]
  induction terms with
  | nil => exact zero.symm
  | cons t rest ih =>
    simp only [plainDot, List.map_cons, List.sum_cons] at ih ⊢
    rw [ih]; split
    · simpa [h _ ‹_›] using joined_mix t.2 1 (f · t.1) _ start size
    · simp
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

@[inline] def greatestOf {α} [Inhabited α] (a : Array α) (f : α → Nat) :
    { most // ∀ i, f (a.nth i) ≤ most } :=
  let ⟨most, h⟩ := greatest (a.size + 1) fun i => f (a.nth i)
  ⟨most, fun i => if hi : i < a.size then h i (by omega) else by
    simpa [nth_eq, hi] using h a.size (by omega)⟩

/-- How `count` vectors are laid out. Lanes have `top` places and a sign. -/
structure Packing (count : Nat) where
  (top size blocks : Nat) (masks : Masks (top + 1) size)
  ones : { x // x = joined (top + 1) (fun _ => 1) 0 size }
  covers : count ≤ size * blocks

/-- The long integers, by block and then by coordinate. -/
abbrev Packed := Array (Array Int)

namespace Packing
/-- With room for magnitudes up to `most`. Blocks of some 400 lanes were the fastest, and an even
number of them keeps two cores busy. -/
def of (count most : Nat) : Packing count :=
  let top := most.log2 + 1
  let blocks := if count < 256 then min count 1 else (count + 799) / 800 * 2
  let size := count / blocks + 1
  ⟨top, size, blocks, .of _ _, ⟨pack (top + 1) (fun _ => 1) 0 size, pack_eq ..⟩, by
    rcases Nat.eq_zero_or_pos blocks with zero | pos
    · simp only [blocks] at zero; split at zero <;> omega
    · exact Nat.mul_comm .. ▸ Nat.le_of_lt (Nat.lt_mul_div_succ count pos)⟩

variable {count : Nat} (P : Packing count) {X : Packed} {n : Nat} {f : Nat → Nat → Int}
/-- An entry for each block. Several blocks are worked on at once. -/
def eachBlock {α} (make : Nat → α) : Array α :=
  if P.blocks ≤ 1 then table P.blocks make
  else (table P.blocks fun b => Task.spawn fun _ => make b).map Task.get
theorem eachBlock_eq {α} (make : Nat → α) : P.eachBlock make = table P.blocks make := by
  rw [eachBlock]; split
  · rfl
  · exact Array.map_ofFn

/-- `X` holds the vectors `f p`, of `n` coordinates. -/
def Holds (X : Packed) (n : Nat) (f : Nat → Nat → Int) : Prop :=
  ∀ b < P.blocks, ∀ j < n, (X.nth b).nth j = joined (P.top + 1) (f · j) (b * P.size) P.size

/-- Coordinate `i` of each block, from all of that block's coordinates in `X`. -/
@[inline] def map (X : Packed) (m : Nat) (make : Array Int → Nat → Int) : Packed :=
  P.eachBlock fun b => let block := X.nth b; table m (make block)
theorem holds_map {m make} {g : Nat → Nat → Int} (h : P.Holds X n f)
    (each : ∀ (block : Array Int) start,
      (∀ j < n, block.nth j = joined (P.top + 1) (f · j) start P.size) →
      ∀ i < m, make block i = joined (P.top + 1) (g · i) start P.size) :
    P.Holds (P.map X m make) m g := fun b hb i hi => by
  simpa only [map, eachBlock_eq, nth_table _ hb, nth_table _ hi] using each _ _ (h b hb) i hi

def pack (n : Nat) (vectors : Nat → Array Int) : Packed := P.eachBlock fun b =>
  let block := table P.size fun q => vectors (b * P.size + q)
  table n fun j => Lanes.pack (P.top + 1) (fun q => (block.nth q).nth j) 0 P.size
theorem holds_pack (n vectors) : P.Holds (P.pack n vectors) n fun p => (vectors p).nth :=
  fun b hb j hj => by
    simp only [pack, eachBlock_eq, nth_table _ hb, nth_table _ hj, pack_eq]
    exact joined_congr fun q hq => by rw [Nat.zero_add, nth_table _ hq]

/-- What `read` makes of each vector. Lanes that may be negative are raised first. -/
def unpack {α} [Inhabited α] (X : Packed) (n : Nat) (signed : Bool) (read : Array Int → α) :
    Array α :=
  let raise : Int := if signed then (2 ^ P.top : Nat) else 0
  let all := raise * P.ones.1
  let blocks := P.eachBlock fun b => Lanes.unpack (P.top + 1) P.masks.1 n
    (fun lanes => read <| table n fun j => if signed then lanes.nth j - raise else lanes.nth j)
    P.size (table n fun j => ((X.nth b).nth j + all).toNat) #[]
  table count fun p => (blocks.nth (p / P.size)).nth (p % P.size)
theorem nth_unpack {α} [Inhabited α] (h : P.Holds X n f) {signed p} (read : Array Int → α)
    (hp : p < count)
    (small : ∀ j < n, ∀ p, (f p j).natAbs < 2 ^ P.top ∧ (signed = false → 0 ≤ f p j)) :
    (P.unpack X n signed read).nth p = read (table n (f p)) := by
  have inside := Nat.lt_of_lt_of_le hp P.covers
  have hb := Nat.div_lt_of_lt_mul inside
  have hq := Nat.mod_lt p (Nat.pos_of_lt_mul_right inside)
  simp only [unpack, eachBlock_eq, nth_table _ hp, nth_table _ hb, P.ones.2]
  generalize e : (if signed then (2 ^ P.top : Nat) else 0 : Int) = raise
  have range (j) (hj : j < n) (p) :
      0 ≤ f p j + raise ∧ (f p j + raise).toNat < 2 ^ (P.top + 1) := by
    have := small j hj p; rw [Nat.pow_succ]; generalize 2 ^ P.top = half at *
    clear h small; cases signed <;> simp at e this <;> omega
  rw [table_ext (f := fun _ => Int.toNat _)
      (g := fun j =>
        digits (P.top + 1) (fun p => (f p j + raise).toNat) (p / P.size * P.size) P.size)
      fun j hj => by
        rw [h _ hb j hj, ← joined_const raise (p / P.size * P.size), joined_add,
          joined_congr (g := fun p => ((f p j + raise).toNat : Nat)) (other := p / P.size * P.size)
            fun _ _ => (Int.toNat_of_nonneg (range j hj _).1).symm,
          ← cast_digits, Int.toNat_natCast],
    unpack_eq P.masks n _ (f := fun p j => (f p j + raise).toNat) (fun j hj p => (range j hj p).2) _
      (Nat.le_refl _), nth_eq]
  simp only [Array.empty_append, List.getElem?_toArray, List.getElem?_map, List.getElem?_range' hq,
    Nat.one_mul, Nat.div_add_mod', Option.map_some, Option.getD_some]
  refine congrArg read (table_ext fun j hj => ?_)
  have := (range j hj p).1
  rw [nth_table _ hj]; clear h small range; cases signed <;> simp at e ⊢ <;> omega
end Packing

/-- The integers of A times each of `count` vectors. Short ones are multiplied in machine words. -/
def Matrix.timesAll (A : Matrix) (m n count : Nat) (xs : Array (Array Int)) :
    { ys : Array (Array Int) // ∀ p < count, ∀ i < m,
      (ys.nth p).nth i = Terms.dot n (xs.nth p) (A.rows.nth i) 0 0 } :=
  let ⟨most, small⟩ := greatestOf xs fun x => (greatestOf x Int.natAbs).1
  if most < 2 ^ 31 && A.rows.all (·.all (·.2.natAbs < 2 ^ 31)) then
    ⟨table count fun p => table m fun i => Terms.dot n (xs.nth p) (A.rows.nth i) 0 0,
      fun p hp i hi => by simp [hp, hi]⟩
  else
    let ⟨weight, light⟩ := greatestOf A.rows Terms.weight
    let P := Packing.of count (weight * most)
    let products := P.map (P.pack n xs.nth) m fun block i => Terms.dot n block (A.rows.nth i) 0 0
    ⟨P.unpack products m true id, fun p hp i hi => by
      rw [P.nth_unpack (X := products) (n := m) (signed := true)
        (f := fun p i => Terms.plainDot n (xs.nth p).nth (A.rows.nth i))
        (P.holds_map (P.holds_pack n xs.nth) fun _ _ h _ _ =>
          (Terms.dot_plain ..).trans (Terms.plainDot_joined h _)) id hp fun i _ p => ⟨?_, nofun⟩,
        id, nth_table _ hi, Terms.dot_plain]
      exact Nat.lt_of_le_of_lt (Nat.le_trans (Terms.plainDot_le (fun j _ =>
        Nat.le_trans ((greatestOf (xs.nth p) Int.natAbs).2 j) (small p)) _)
        (Nat.mul_le_mul_right most (light i))) Nat.lt_log2_self⟩

end Hullproof
