import Hullproof.Meaning.Core
/-! # Claims about hulls

Each is about the points at a depth of the network, or as they are given. Distances are squared. -/
namespace Hullproof
variable {K : Type} [OrderedField K]

def Subject.Hull (c : Subject) (depth : Nat) (set : Selection) : (Nat → K) → Prop :=
  InHull (c.width depth) (c.image depth) (c.Has set)

/-- A disjoint convex hull decomposition of `count` points, in which point `i` is in part `part i`.
Each part lies within a class, and the hulls of two parts of different classes do not meet. -/
def IsDCHD (n count : Nat) (p : Nat → Nat → K) (label part : Nat → Nat) : Prop :=
  ∀ i < count, ∀ j < count, label i ≠ label j → ∀ x,
    InHull n p (fun k => k < count ∧ part k = part i) x →
    ¬ InHull n p (fun k => k < count ∧ part k = part j) x

namespace Says
variable (K) (c : Subject)

/-- The hyperplane w · x + b = 0 lies strictly between the two hulls. -/
def separation (d : Nat) (A B : Selection) (w : Array Rat) (b : Rat) : Prop :=
  ∀ x : Nat → K,
    (c.Hull d A x → 0 < dot (c.width d) (vector w) x + ⟦b⟧) ∧
    (c.Hull d B x → dot (c.width d) (vector w) x + ⟦b⟧ < 0)

def overlap (d : Nat) (A B : Selection) : Prop := ∃ x : Nat → K, c.Hull d A x ∧ c.Hull d B x

/-- The hulls are disjoint, and their distance lies between the bounds. -/
def margin (d : Nat) (A B : Selection) (lower upper : Rat) : Prop :=
  (∀ x y : Nat → K, c.Hull d A x → c.Hull d B y →
    0 < dist2 (c.width d) x y ∧ ⟦lower⟧ ≤ dist2 (c.width d) x y) ∧
  ∃ x y : Nat → K, c.Hull d A x ∧ c.Hull d B y ∧ dist2 (c.width d) x y ≤ ⟦upper⟧

/-- A band lies between the hulls, and inputs that are mapped to its two sides are far apart. -/
def inputMargin (d : Nat) (A B : Selection) (w : Array Rat) (gap lower : Rat) : Prop :=
  let Apart (x y : Nat → K) := ⟦gap⟧ ≤ dot (c.width d) (vector w) x - dot (c.width d) (vector w) y
  (∀ x y, c.Hull d A x → c.Hull d B y → Apart x y) ∧
  ∀ x y, Apart (c.map 0 d x) (c.map 0 d y) → ⟦lower⟧ ≤ dist2 (c.width 0) x y

/-- Part `k` is of the class `owner`ₖ, and none is empty. -/
def decomposition (d : Nat) (part owner : Array Nat) : Prop :=
  IsDCHD (K := K) (c.width d) c.count (c.image d) c.labels.nth part.nth ∧
  (∀ i < c.count, part.nth i < owner.size ∧ owner.nth (part.nth i) = c.labels.nth i) ∧
  ∀ k < owner.size, ∃ i < c.count, part.nth i = k

/-- Each DCHD that splits no group of `together` has so many parts in these classes. -/
def lowerBound (classes : List Nat) (together : List (List Nat)) (parts : Nat) : Prop :=
  ∀ part, IsDCHD (K := K) (c.width 0) c.count (c.image 0) c.labels.nth part →
    (∀ group ∈ together, ∀ i ∈ group, ∀ j ∈ group, part i = part j) →
    ∃ rows : List Nat, parts ≤ rows.length ∧ (∀ i ∈ rows, c.Has (.classes classes) i) ∧
      (rows.map part).Nodup

/-- This hyperplane errs only at the rows `wrong`, and every one errs at `lower` rows or more. -/
def errors (d : Nat) (A B : Selection) (w : Array Rat) (b : Rat) (wrong : List Nat) (lower : Nat) :
    Prop :=
  let Errs w (b : K) i :=
    let t := dot (c.width d) w (c.image d i) + b
    c.Has A i ∧ t ≤ 0 ∨ c.Has B i ∧ 0 ≤ t
  (∀ i, Errs (vector w) ⟦b⟧ i → i ∈ wrong) ∧
  ∀ w b, ∃ rows : List Nat, rows.Nodup ∧ lower ≤ rows.length ∧ ∀ i ∈ rows, Errs w b i

/-- The least distance from a point of class `k` to one of another class lies between the bounds. -/
def classDistance (k : Nat) (lower upper : Rat) : Prop :=
  let D i j : K := dist2 (c.width 0) (c.points.row i) (c.points.row j)
  let Across i j := i < c.count ∧ j < c.count ∧ c.labels.nth i = k ∧ c.labels.nth j ≠ k
  (∀ i j, Across i j → ⟦lower⟧ ≤ D i j) ∧ ∃ i j, Across i j ∧ D i j ≤ ⟦upper⟧

end Says
end Hullproof
