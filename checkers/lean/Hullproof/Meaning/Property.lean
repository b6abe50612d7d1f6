import Hullproof.Meaning.Regions
/-! # A property in VNN-LIB

Its assertions describe what must not happen. So the property holds if no input and run of the
network satisfy them all. -/
namespace Hullproof.Vnnlib
variable {K : Type} [OrderedField K]

/-- A term of the file. `input j` is X_j, and `output j` is Y_j. Tensors count row by row, one after
another. `(- a b)` is a + (−b). -/
inductive Term
  | number (q : Rat) | input (j : Nat) | output (j : Nat)
  | neg (a : Term) | add (a b : Term) | mul (a b : Term) | div (a b : Term)
def Term.value (x y : Nat → K) : Term → K
  | number q => ⟦q⟧
  | input j => x j
  | output j => y j
  | neg a => -a.value x y
  | add a b => a.value x y + b.value x y
  | mul a b => a.value x y * b.value x y
  | div a b => a.value x y / b.value x y

/-- A condition of the file. `(>= a b)` is b ≤ a, `(!= a b)` is ¬ a = b, and `(=> p q)` is
¬ p ∨ q. -/
inductive Formula
  | truth (value : Bool) | le (a b : Term) | lt (a b : Term) | eq (a b : Term)
  | not (p : Formula) | and (p q : Formula) | or (p q : Formula)
def Formula.Holds (x y : Nat → K) : Formula → Prop
  | truth value => value
  | le a b => a.value x y ≤ b.value x y
  | lt a b => a.value x y < b.value x y
  | eq a b => a.value x y = b.value x y
  | not p => ¬ p.Holds x y
  | and p q => p.Holds x y ∧ q.Holds x y
  | or p q => p.Holds x y ∨ q.Holds x y

/-- A last step of a model, before which the certificate's network ends. -/
inductive Ending | softmax | logSoftmax | sigmoid
/-- Its value `j`, from the `m` outputs `y`. -/
def Ending.apply (m : Nat) (y : Nat → K) (j : Nat) : Ending → K
  | softmax => exp (y j) / ∑ k < m, exp (y k)
  | logSoftmax => y j - log (∑ k < m, exp (y k))
  | sigmoid => Hullproof.sigmoid (y j)

/-- All assertions as one formula. Its Y_j is the network's output `first` + j, after the `ending`
if there is one. -/
structure Property where (formula : Formula) (ending : Option Ending) (first : Nat)
def Property.Met (P : Property) (g : Graph) (x y : Nat → K) : Prop :=
  P.formula.Holds x fun j => match P.ending with
    | none => y (P.first + j)
    | some last => last.apply (g.width (g.size - 1)) y (P.first + j)

/-- With a precision, these are about float runs, as for a region and a counterexample. -/
inductive Verdict | holds (p : Option Precision) | violated (x : Array Rat) (p : Option Precision)
def Verdict.Holds (K : Type) [OrderedField K] (g : Graph) (P : Property) : Verdict → Prop
  | holds p => ∀ z : Nat → Nat → K, g.IsRun p z → ¬ P.Met g (z 0) (z (g.size - 1))
  | violated x p => g.Gives (K := K) x (P.Met g (vector x)) p

end Hullproof.Vnnlib
