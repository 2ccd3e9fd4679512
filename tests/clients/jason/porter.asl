// For the depot. Each note is a line that the test reads.
+!note(Name, Value) <- .print("NOTE ", Name, " ", Value).

+!try(Name, Deed) <- Deed; !note(Name, done).
-!try(Name, _)[ending(Code)] <- !note(Name, Code).

+!act : crate(Box)
    <- lift(Box, 2);
       ?result(lift(Box, 2), Value); !note(value, Value);
       ?lifted(ann, Count); !note(lifted, Count);
       !try(mark, mark(Box));
       !try(again, mark(Box));
       !try(unknown, fly);
       !try(unbound, lift(_));
       !try(claim, claim([1]));
       ?params(Params); !note(params, Params);
       !!wander; sleep(1); .drop_intention(wander); sleep(0.5);
       ?pos(ann, Here); sleep(1); ?pos(ann, There); !note(stood, [Here, There]).

+!wander <- goto([3, 90]).

secret("Zoë 火").

+!talk
    <- .send(bob, askOne, secret(_), secret(Answer)); !note(answer, Answer);
       .send(bob, achieve, note(achieved, yes));
       .send(bob, tellHow, { +!greet <- !note(learnt, yes) });
       sleep(0.5);
       .send(bob, achieve, greet);
       .broadcast(tell, shouted).

+shouted[source(Who)] : me(Me) <- !note(Me, Who).

+heard([what(What)])[source(game)] <- !What.
+proposed(shake(_), Number) <- agree(Number).
+asked(double(X), Number) <- answer(Number, [twice(2 * X)]).
+requested(mark(_), Number) <- refuse(Number, "I am resting").
+overheard(Words) : me(ann) <- !note(overheard, Words).

+heard(spin) <- !spin.
+!spin <- !!spin.
