// Each firefighter holds the tool that the other needs.

!work.

+!work : me(Me) & role(Me, opener) & door(Door) & open(Door, false)
    <- !hold(axe);
       chop(Door);  // This lasts while the body walks there and chops.
       .print("The door is open.");
       .broadcast(tell, way_in(Door)).

+!work : me(Me) & role(Me, sprayer) & fire(Fire) & burning(Fire, true)
    <- !hold(hose);
       .wait(way_in(_));  // It is heard only within earshot.
       .print("I am going in.");
       spray(Fire).

+!work <- sleep(1); !work.

-!work[error_msg(Reason)] <- .print("I will try again, since ", Reason); sleep(1); !work.

+!hold(Tool) : me(Me) & tool(Me, Tool).

// The swap is a joint action. When both ask for it, it is done once.
+!hold(Tool) : tool(Mate, Tool)
    <- .send(Mate, tell, needs(Tool));
       swap(Mate).

+needs(Tool)[source(Mate)] <- .print(Mate, " needs my ", Tool, ".").
