<?xml version="1.0" encoding="UTF-8"?>
<root BTCPP_format="4">
  <BehaviorTree ID="Worker">
    <ReactiveFallback>
      <Sequence name="take cover"
                _while="me.alarm">
        <GoTo target="{me.home}"/>
        <Sleep msec="60000"/>
      </Sequence>
      <SubTree ID="Logging"
               enough="2"
               _autoremap="false"/>
      <RunOnce then_skip="true">
        <Wave _description="All done"/>
      </RunOnce>
    </ReactiveFallback>
  </BehaviorTree>
</root>
